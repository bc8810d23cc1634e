// Choices that this browser remembers.

/** Makes `button` switch something on and off through `apply(isOn)`. Returns what a click does. */
export function rememberedSwitch(button, initially, apply) {
  let isOn = JSON.parse(localStorage.getItem(button.id)) ?? initially;
  const show = () => {
    button.ariaPressed = isOn;
    apply(isOn);
  };
  const toggle = () => {
    isOn = !isOn;
    localStorage.setItem(button.id, isOn);
    show();
  };
  button.addEventListener("click", toggle);
  show();
  return toggle;
}
