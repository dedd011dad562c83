import { find, setText } from "./page.js";

/** @type {{width: number, height: number}} */
const size = JSON.parse(find("#size-data", HTMLScriptElement).text);
setText("#size", `${size.width} cm wide, ${size.height} cm tall`);
