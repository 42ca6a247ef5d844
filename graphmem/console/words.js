// The console's own words. What is stored, and what the API says, is shown as it is.

import { CHINESE } from "./chinese.js";

export const language = () => localStorage.getItem("graphmem.language") ?? (navigator.language.startsWith("zh") ? "zh-CN" : "en");
export const switchLanguage = () => localStorage.setItem("graphmem.language", language() === "en" ? "zh-CN" : "en");

export function t(words, value) {
  const said = language() !== "en" && Object.hasOwn(CHINESE, words) ? CHINESE[words] : words.replaceAll("_", " ");
  return said.replace("{}", () => value);
}
