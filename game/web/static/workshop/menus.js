// Closes the workshop's drop-down menus when anything outside them is touched or focused. A tablet has no Escape key.
function closeOtherMenus(event) {
  for (const menu of document.querySelectorAll("#workshop details[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
}

document.addEventListener("pointerdown", closeOtherMenus);
document.addEventListener("focusin", closeOtherMenus);
