// The functions that Go calls.

import { aim, coverOfFrame, release } from "./probe_aim.js";
import { runAxe } from "./probe_axe.js";
import { findBarriers, reach } from "./probe_barriers.js";
import { readCharts } from "./probe_charts.js";
import { readContent } from "./probe_content.js";
import { measureDesign } from "./probe_design.js";
import { locateSpots, scrollBack, scrollToSpot } from "./probe_drawn.js";
import {
  awaitScrolling, chooseOption, focusControl, focusSegment, optionsOf, readBack, scrollPane, selectContent, setPicker,
} from "./probe_edit.js";
import { examine, isSelector } from "./probe_examine.js";
import { attachSample, dropSample, giveSample } from "./probe_file.js";
import { suspectTraps } from "./probe_focus.js";
import { handleOf } from "./probe_handle.js";
import {
  dropFocus, endAnimations, exitsOf, focusLastStop, focusOpener, focusStop, focusSuspect, hoverPoints, pickSuspect,
  readFocus,
} from "./probe_keys.js";
import { labelledTexts } from "./probe_labels.js";
import { readLooks, scrollDown } from "./probe_looks.js";
import { frameView, observe } from "./probe_observe.js";
import { readOutline } from "./probe_outline.js";
import { isPickerOpen, readCalendar, scrollOptions } from "./probe_picker.js";
import { stillness } from "./probe_reaction.js";
import { readReplies } from "./probe_replies.js";
import { enterSecret, heldText, mask, shownText, unmask } from "./probe_secrets.js";
import { awaitChange, runLateTimer, settle } from "./probe_settle.js";
import { matchSelector, readStorage, storeItems } from "./probe_storage.js";
import { subjectOf } from "./probe_subject.js";
import { scrollOnward } from "./probe_tour.js";
import { translate } from "./probe_translate.js";
import { readWords } from "./probe_words.js";

export function exportProbe() {
  Reflect.set(globalThis, "__peruse", {
    observe, frameView, settle, awaitChange, runLateTimer, awaitScrolling,
    aim, release, coverOfFrame, reach, findBarriers,
    setPicker, selectContent, focusControl, readBack, optionsOf, focusSegment, isPickerOpen, readCalendar, scrollOptions,
    chooseOption, attachSample, dropSample, giveSample, scrollPane, scrollOnward,
    examine, stillness, isSelector, handleOf, subjectOf,
    runAxe, suspectTraps, pickSuspect, readFocus, focusSuspect, focusStop,
    focusLastStop, focusOpener, hoverPoints, dropFocus, endAnimations, exitsOf,
    storeItems, readStorage, matchSelector, enterSecret, labelledTexts, shownText, heldText, mask, unmask,
    readOutline, readContent, readReplies, translate, readCharts, measureDesign, locateSpots, scrollToSpot, scrollBack,
    readLooks, scrollDown, readWords,
  });
}
