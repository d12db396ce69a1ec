"""Sound, checked by the samples that Web Audio renders."""

import pytest

# The page's audio graph is rendered offline. `renderPeak` returns the peak amplitude of the first `seconds`
# of the effects that have started since its last call.
OFFLINE_AUDIO = """
const createContext = () => new OfflineAudioContext(1, 24000, 24000);
let offline = createContext();
window.AudioContext = function () {
  return new Proxy({}, { has: (_, name) => name in offline, get: (_, name) => name === "state" ? "running"
    : typeof offline[name] === "function" ? offline[name].bind(offline) : offline[name] });
};
window.renderPeak = async seconds => {
  const rendering = offline.startRendering();
  offline = createContext();
  return Math.max(...(await rendering).getChannelData(0).slice(0, seconds * 24000).map(Math.abs));
};
localStorage["arcade /me/arcade/ setting:music"] = "1 0";
"""
# A new context is suspended until its device has opened, which `openDevice` completes.
SLOW_DEVICE = """
window.noteCount = 0;
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (time) { noteCount++; start.call(this, time); };
let state = "suspended";
const opened = new Promise(resolve => window.openDevice = () => { state = "running"; resolve(); });
Object.defineProperty(BaseAudioContext.prototype, "state", { get: () => state });
AudioContext.prototype.resume = () => opened;
localStorage["arcade /me/arcade/ setting:music"] = "1 0";
"""
MUSIC = """
const { start } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function () { window.music = this.buffer; start.call(this); };
"""
TRIANGLE_PEAK = 0.2  # at the default volume


def render_peak(driver, seconds):
    return driver.page.evaluate("seconds => renderPeak(seconds)", seconds)


def test_countdown_and_lock_sounds_are_audible_from_their_first_note(create_driver):
    driver = create_driver(script=OFFLINE_AUDIO).open("tetris/sprint?seed=1", "ready").wait_for_effects()
    driver.press("Enter")
    peaks = [render_peak(driver, 0.04)]
    for _ in range(3):
        driver.advance_time(501)
        peaks.append(render_peak(driver, 0.04))
    assert driver.state == "playing"
    assert render_peak(driver, 1) == 0
    driver.page.keyboard.down("ArrowDown")
    queue_html = driver.page.inner_html("#next")
    while driver.page.inner_html("#next") == queue_html:
        render_peak(driver, 1)
        driver.advance_time(200)
    peaks.append(render_peak(driver, 0.02))
    assert peaks == pytest.approx([TRIANGLE_PEAK] * 5, rel=0.15)


def test_music_is_audible_from_its_first_note(create_driver):
    driver = create_driver(script=MUSIC).open("snake/classic", "ready").wait_for_effects()
    driver.press("Enter")
    driver.wait_until("(advanceClock(5), window.music)")
    assert driver.page.evaluate("Math.max(...music.getChannelData(0).slice(0, 2400))") > 0.3


@pytest.mark.parametrize(("delay_ms", "expected_count"), [(50, 1), (400, 0)])
def test_first_beep_waits_briefly_for_the_audio_device(create_driver, delay_ms, expected_count):
    driver = create_driver(script=SLOW_DEVICE).open("tetris/sprint", "ready").wait_for_effects()
    driver.press("Enter")
    driver.advance_time(delay_ms)
    driver.page.evaluate("openDevice()")
    assert driver.page.evaluate("noteCount") == expected_count
