// Returns the view that the page shows, and the name of each invariant that it violates. monkey.py evaluates it.
() => {
  const roots = [document, document.getElementById("editor")?.shadowRoot].filter(Boolean);
  const findAll = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const find = (selector) => findAll(selector)[0];
  const count = (selector) => findAll(selector).length;
  const has = (selector) => count(selector) > 0;
  const isVisible = (selector) => Boolean(find(selector)?.checkVisibility());
  const getText = (selector) => find(selector)?.textContent ?? "";
  const state = document.body.dataset.state;
  const hasDialog = has("#dialog:not([hidden]) .button");
  const isIdle = ![...timers.values()].some((timer) => timer.periodMs); // period 0 runs a coroutine

  function checkGame() {
    const hasExit = {
      menu: has(".page .button"),
      ready: has("#seek") || (has("#prompt .button") && isIdle),
      countdown: !hasDialog && timers.size === 1,
      playing: !hasDialog && (timers.size === 1 || has("#pieces")),
      paused: has("#seek") || (hasDialog && isIdle),
      over: has("#seek") || (hasDialog && isIdle),
      error: has("[data-do=menu]"),
    }[state];
    return [has(".appearance") ? "settings" : state, {
      "a control or a timer leaves the state": hasExit,
      "each appearance option has one choice": count(".appearance [aria-pressed=true]") === count(".appearance fieldset"),
    }];
  }

  function checkWorkshop() {
    const isDebugging = isVisible("#debugger");
    const lineNumber = getText("#position").match(/: line (\d+)/)?.[1];
    const markedLine = find(".cm-line.current-line");
    const markedTop = markedLine?.getBoundingClientRect().top;
    const lineLabel = findAll(".cm-lineNumbers .cm-gutterElement")
      .findLast((label) => Math.abs(label.getBoundingClientRect().top - markedTop) < 4);
    let view = "editor";
    if (!has(".workshop.docked")) view = "duel";
    else if (has(".cm-tooltip-autocomplete")) view = "completion";
    else if (isDebugging) view = "debugger";
    return ["workshop " + view, {
      "there is one editor": count(".cm-editor") === 1,
      "Run or the duel's Back is shown": isVisible("#run") || isVisible("#bench [data-do=back]"),
      "only the debugger marks a line": !markedLine || has(".workshop.debugging"),
      "the marked line is the debugger's": !isDebugging || !lineLabel || lineLabel.textContent === lineNumber,
    }];
  }

  function checkTournament() {
    const isProjecting = isVisible("#projector");
    const progressBar = find("#tournament-progress");
    const isFinished = getText("#tournament-status").startsWith("Finished");
    const views = [
      ["podium", has("#podium")],
      ["bracket", has("#bracket")],
      ["projector", isProjecting],
      ["finished", isFinished],
      ["running", has("#stop-tournament")],
      ["stopped", progressBar],
      ["entrants", has("#entrant-list li")],
      ["empty", true],
    ];
    const names = findAll("#entrant-list input:not(:focus)").map((input) => input.value);
    return ["tournament " + views.find(([, isShown]) => isShown)[0], {
      "either the page or the projector is shown": isProjecting !== isVisible("#tournament-page"),
      "the projector has Back": !isProjecting || isVisible("#projector [data-do=back]"),
      "only the projector plays a game": isProjecting || state === "menu",
      "a finished run has every game": !isFinished || progressBar.value === progressBar.max,
      "entrants have distinct names": new Set(names).size === names.length && !names.includes(""),
    }];
  }

  function checkOnline() {
    const failure = find("[data-failure]")?.dataset.failure;
    const isRunning = state === "playing" || state === "countdown";
    const views = [
      [failure, failure],
      ["reconnecting", has("#timeout") && /Reconnecting/.test(getText("#screen"))],
      [state, has(".stage.online")],
      ["lobby", has(".lobby-players")],
      ["invitation", has("#invite-link")],
      ["form", has("#name")],
      ["connecting", true],
    ];
    return ["online " + views.find(([, isShown]) => isShown)[0], {
      "a round runs, or a control leaves": isRunning ? !hasDialog && timers.size === 1 : has("#name") || isVisible("[data-do=leave]"),
      "the peers agree": !["desync", "protocol_error", "rules_mismatch"].includes(failure),
    }];
  }

  function checkScreen() {
    if (state === "loading") return [state, {}];
    if (has("#workshop")) return checkWorkshop();
    if (has("#tournament")) return checkTournament();
    return has(".lobby, .stage.online") ? checkOnline() : checkGame();
  }

  const [view, invariants] = checkScreen();
  const ids = findAll("[id]").map((element) => element.id);
  const maxIframeCount = has("#workshop") ? 2 : count("#tournament"); // the workshop's second is its linter
  Object.assign(invariants, {
    "nothing has crashed": !/unexpected error/.test(getText("#message")) && !has(".py-error"),
    "there is at most one timer": timers.size <= 1,
    "ids are unique": new Set(ids).size === ids.length,
    "no sandbox outlives its screen": count("iframe") <= maxIframeCount,
  });
  const violations = Object.keys(invariants).filter((name) => !invariants[name]);
  return { view, violations, message: getText("#message") };
}
