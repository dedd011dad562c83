package explore

// A task's score is where it starts, less what has been learned against it. The starts order the kinds of work.
const (
	wholeFlow = 340
	// earlyProbe is for the first pages that call for an experiment. A large app never runs out of new pages.
	earlyProbe    = 146
	newKindOfPage = 142
	// recalledScreen is for an address from an earlier scan. A link to it is the better way, and a menu the longer one.
	recalledScreen = 119
	menuOfNewLinks = 118
	// newProbe is worth leaving a page for whose controls have no new code.
	newProbe = 110
	// resumedLinks is for a screen of an earlier part that has links left, and resumedControls for any other.
	resumedLinks = 100
	// newCode is for a handler that has not run yet, which is where faults are.
	newCode = 96
	// pageLikeAnother is for a page named like one of another record, such as /bob/issues after /ann/issues.
	pageLikeAnother = 96
	// emptyForm comes before validForm, when there is nothing to clear yet.
	emptyForm  = 77
	validForm  = 76
	anyControl = 72
	// variedPage is for one more page of a kind whose pages have all differed, and oddPage for one whose link looks different.
	variedPage      = 70
	oddPage         = 60
	resumedControls = 58
	formEdgeCase    = 40
	patientProbe    = 71
	knownKindOfPage = 50
	// afterHold is for what shows only once a request has been held, which is mostly a spinner or an apology.
	afterHold = 36
	// anotherExport is for the same file with other options, which leads nowhere, though it may yet fail.
	anotherExport = 30
	firstStroll   = 30
	// claimed is for what another member of a group has taken on.
	claimed = 16
	harmful = 12
	farAway = 10
	// lastResort is for what may leave nothing else to explore.
	lastResort = -200
)

// Every screen comes first. A large app has no end of them, so after mostScreens their head start loses two points with each.
const ofScreens, mostScreens = 120, 220

// Then come the main flows: new code, and forms properly filled in. They would fill a short run too,
// so they have their head start only in every other turn, and the probes lead in between.
const ofFlows, stepsInTurn = 90, 50

// glance lets a screen's first tasksInGlance flows go before the next screen, since coming back costs a load.
const glance, tasksInGlance = 40, 2

// What an earlier scan has found of a task.
const changedBonus, untriedBonus, barrenPenalty = 20, 8, 16

// inFocus is added for what the user has asked about. It outweighs the kind of work.
const inFocus = 150

// Work on the current screen, or on its page, saves a load.
const atHandBonus, nearBonus = 36, 28

// What a gesture loses against a plain use, and a further row against the first.
const guessPenalty, sparePenalty = 28, 20

// decay is a penalty for each time that something has happened, up to a limit.
type decay struct{ each, times int }

func (d decay) after(count int) int { return d.each * min(max(count, 0), d.times) }

var (
	perPathSegment    = decay{2, 6}
	perTwoTasksInArea = decay{1, 10}
	perBatchOnPage    = decay{4, 8}
	perNamesakeOpened = decay{14, 4}
	perDullOddPage    = decay{6, 4}
	perDullPage       = decay{7, 4}
	perTryOfLook      = decay{3, 3}
	perTryWithoutNews = decay{4, 5}
	perTryOfSame      = decay{4, 4}
	perEdgeCase       = decay{2, 12}
	perDummyClick     = decay{3, 8}
	perBarrenStep     = decay{2, 30}
	perBarrenLink     = decay{1, 24}
	perStroll         = decay{10, 3}
	perHarmDone       = decay{10, 2}
)

// A widget may cost freeSteps without news before it sinks. After starvedSteps, its look-alikes are left out.
const freeSteps, starvedSteps = 6, 24

// freeLinks is how many pages in a row may be built of nothing new, since any of them can be broken by itself.
const freeLinks = 100

// tasksInBatch is how many tasks on one page count as one for perBatchOnPage.
const tasksInBatch = 15
