// One photo at a time, with zoom and swipe, and the regions that matched drawn over it.

import PhotoSwipe from "../../vendor/photoswipe/photoswipe.esm.min.js";
import { byId, el, fill, onKey } from "../lib/dom.js";
import { number, percent } from "../lib/format.js";
import { rememberedSwitch } from "../lib/switch.js";
import { drawBox } from "../photos/boxes.js";
import { pageOf } from "../photos/results.js";
import { showDetails } from "./details.js";

const dialog = byId("viewer");
const stage = byId("stage");
const boxes = el("div.boxes");
const MOST_ENLARGEMENT = 2.5;
const MOST_LABELS = 4;

let swiper = null;
let results = null;
let listener = null;

const current = () => results.at(swiper.currIndex);

/** Opens on `index`. `callbacks.onMove(index)` follows the user, and `onLeave()` must close it. */
export function openViewer(shown, index, callbacks) {
  closeViewer();
  [results, listener] = [shown, callbacks];
  dialog.showModal();
  dialog.focus();
  const enlargedToFit = ({ panAreaSize, elementSize }) =>
    Math.min(panAreaSize.x / elementSize.x, panAreaSize.y / elementSize.y, MOST_ENLARGEMENT);
  swiper = new PhotoSwipe({
    index,
    appendToEl: stage,
    getViewportSizeFn: () => ({ x: stage.clientWidth, y: stage.clientHeight }),
    initialZoomLevel: enlargedToFit,
    secondaryZoomLevel: (levels) => enlargedToFit(levels) * 2.5,
    maxZoomLevel: (levels) => enlargedToFit(levels) * 6,
    errorMsg: "This photo cannot be shown. Its folder may be offline.",
    showHideAnimationType: "none",
    bgOpacity: 1,
    bgClickAction: false,
    imageClickAction: "zoom",
    wheelToZoom: true,
    loop: false,
    // The dialog around it has the buttons, the focus and the Escape key.
    ...{ close: false, zoom: false, counter: false, arrowPrev: false, arrowNext: false },
    ...{ trapFocus: false, returnFocus: false, escKey: false },
  });
  swiper.addFilter("numItems", () => results.count);
  swiper.addFilter("itemData", (_, position) => slide(position));
  swiper.on("change", onChange);
  swiper.on("imageSizeChange", ({ slide: resized }) => resized === swiper.currSlide && fitBoxes());
  swiper.on("updateScrollOffset", () => Object.assign(swiper.offset, { y: scrollY + stage.offsetTop }));
  swiper.on("keydown", (event) => event.originalEvent.target.closest(".details, .sheet") && event.preventDefault());
  swiper.on("close", () => swiper && listener.onLeave());
  swiper.init();
  swiper.element.removeAttribute("role");
}

export function closeViewer() {
  const closing = swiper;
  swiper = null;
  closing?.destroy();
  dialog.close();
}

export const isViewing = () => dialog.open;

function slide(index) {
  const photo = results.at(index);
  if (photo) return { src: photo.preview, msrc: photo.thumbnail, width: photo.width, height: photo.height, alt: photo.name };
  const asker = swiper;
  results.load(pageOf(index)).then(() => asker === swiper && results.at(index) && swiper.refreshSlideContent(index));
  return { html: "" };
}

function onChange() {
  const index = swiper.currIndex;
  const photo = current();
  byId("viewer-previous").ariaDisabled = index === 0;
  byId("viewer-next").ariaDisabled = index === results.count - 1;
  if (!photo) return;
  byId("viewer-name").textContent = photo.name;
  byId("viewer-position").textContent = results.count > 1 ? `${number(index + 1)} of ${number(results.count)}` : "";
  byId("viewer-download").href = photo.original;
  swiper.currSlide.container.append(boxes);
  fitBoxes();
  point(null);
  fillDetails();
  listener.onMove(index);
}

function fillDetails() {
  if (!byId("details").hidden && current()) showDetails(current(), results.answer, point);
}

function fitBoxes() {
  const { displayedImageWidth: width, displayedImageHeight: height } = swiper.currSlide.content;
  Object.assign(boxes.style, { width: `${width}px`, height: `${height}px` });
}

/** Draws `regions` in place of those that matched the search, or with null, goes back to those. */
function point(regions) {
  if (!swiper) return;
  boxes.classList.toggle("pointed", Boolean(regions));
  fill(boxes, (regions ?? current()?.regions ?? []).map(labelled).map(drawBox));
}

/** In a crowd, only the best region of each kind is labelled, or labels would hide the photo. */
function labelled({ box, label, score }, rank, regions) {
  const isShown = regions.length <= MOST_LABELS || rank === regions.findIndex((each) => each.label === label);
  return { box, label: isShown && (score ? `${label} ${percent(score)}` : label) };
}

function showPanel(isOn) {
  byId("details").hidden = !isOn;
  if (!swiper) return;
  swiper.updateSize();
  fillDetails();
}

onKey(dialog, "b", rememberedSwitch(byId("viewer-boxes"), true, (isOn) => dialog.classList.toggle("without-boxes", !isOn)));
onKey(dialog, "i", rememberedSwitch(byId("viewer-info"), innerWidth > 720, showPanel));
byId("viewer-zoom").addEventListener("click", () => swiper.toggleZoom());
byId("viewer-previous").addEventListener("click", () => swiper.prev());
byId("viewer-next").addEventListener("click", () => swiper.next());
byId("viewer-close").addEventListener("click", () => listener.onLeave());
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  listener.onLeave();
});
