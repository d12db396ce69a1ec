"""Sound effects and music, synthesized with Web Audio. The audio context is created on first use.

Music is rendered to a buffer once and then looped, so it uses no main-thread time while it plays.
"""

from __future__ import annotations

from collections import namedtuple

from game.core.effects import SEMITONES_PER_OCTAVE, parse_pitch
from game.web.browser.event_loop import await_promise, scheduler
from game.web.browser.ffi import JsError, add_promise_callbacks, call_js, get_time_ms, window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from game.core.effects import Tune
    from game.core.scheduler import Coroutine

    Voices = tuple[Tune, ...]

MUSIC_SAMPLE_RATE_HZ = 24_000
MAX_EFFECT_DELAY_MS = 250  # an effect that waits longer for the context to resume is dropped
PEAK_GAIN_BY_WAVEFORM = {"square": 0.12, "triangle": 0.4, "sine": 0.4}
MAX_VOLUME = 100
MAX_MUSIC_GAIN = 0.5
CONCERT_PITCH_HZ = 440
ATTACK_TIME_CONSTANT_S = 0.003
RELEASE_START_FRACTION = 0.5  # of a note's duration
RELEASE_TIME_CONSTANT_FRACTION = 0.2  # of a note's duration
TIE = "-"  # extends the previous note by one beat
REST = "."

MusicState = namedtuple("MusicState", ("voices", "semitones", "volume"))
PendingEffect = namedtuple("PendingEffect", ("tune", "semitones", "volume", "deadline_ms"))


def get_frequency_ratio(semitones: int) -> float:
    return float(2 ** (semitones / SEMITONES_PER_OCTAVE))


def schedule_tune(context: Any, tune: Tune, semitones: int, amplitude: float) -> Iterator[None]:
    """Schedule `tune`, transposed by `semitones`, on one oscillator of `context`. Yields after each note."""
    waveform, beat_seconds, notation = tune
    tokens = notation.split()
    oscillator = call_js(context, "createOscillator")
    envelope = call_js(context, "createGain")
    oscillator.type = waveform
    start_time = context.currentTime
    frequency = oscillator.frequency
    gain = envelope.gain
    peak_gain = amplitude * PEAK_GAIN_BY_WAVEFORM[waveform]
    # Events at equal times apply in insertion order, so this must precede the first note's attack.
    call_js(gain, "setValueAtTime", 0, start_time)
    for index, token in enumerate(tokens):
        if token in (TIE, REST):
            continue
        beat_count = 1
        while index + beat_count < len(tokens) and tokens[index + beat_count] == TIE:
            beat_count += 1
        note_time = start_time + index * beat_seconds
        note_seconds = beat_count * beat_seconds
        frequency_hz = CONCERT_PITCH_HZ * get_frequency_ratio(parse_pitch(token) + semitones)
        release_time = note_time + note_seconds * RELEASE_START_FRACTION
        call_js(frequency, "setValueAtTime", frequency_hz, note_time)
        call_js(gain, "setTargetAtTime", peak_gain, note_time, ATTACK_TIME_CONSTANT_S)
        call_js(gain, "setTargetAtTime", 0, release_time, note_seconds * RELEASE_TIME_CONSTANT_FRACTION)
        yield None
    call_js(oscillator, "connect", envelope)
    call_js(envelope, "connect", context.destination)
    call_js(oscillator, "start", start_time)
    call_js(oscillator, "stop", start_time + beat_seconds * (len(tokens) + 1))


class Sound:
    """The page's audio output. Web Audio errors are ignored, so that play continues without sound."""

    def __init__(self) -> None:
        self.context: Any = None
        self.music_buffers: dict[Voices, Any] = {}  # None while the buffer is being rendered
        self.music = MusicState((), 0, 0)
        self.music_source: Any = None
        self.music_gain: Any = None
        self.pending_effect: PendingEffect | None = None

    def resume_context(self) -> bool:
        """Create or resume the audio context if necessary, and return whether it is running."""
        if self.context is None:
            self.context = call_js(window, "AudioContext")
        if self.context is None:
            raise JsError("AudioContext is not defined.")
        if self.context.state != "running":  # until the first key or tap, or after a phone call
            add_promise_callbacks(call_js(self.context, "resume"), self.handle_resume, lambda *_: None)
        return bool(self.context.state == "running")

    def handle_resume(self, *_: object) -> None:
        effect = self.pending_effect
        self.pending_effect = None
        if effect and get_time_ms() < effect.deadline_ms and self.context.state == "running":
            self.play_tune(effect.tune, effect.semitones, effect.volume)

    def play_tune(self, tune: Tune, semitones: int, volume: int) -> None:
        """Play `tune`, transposed by `semitones`, at `volume` from 0 to MAX_VOLUME.

        A suspended context would play its whole backlog at once, so only the latest tune is deferred.
        """
        if not volume:
            return
        try:
            if self.resume_context():
                for _ in schedule_tune(self.context, tune, semitones, volume / MAX_VOLUME):
                    pass
            else:
                deadline_ms = get_time_ms() + MAX_EFFECT_DELAY_MS
                self.pending_effect = PendingEffect(tune, semitones, volume, deadline_ms)
        except JsError:
            return

    def set_music(self, voices: Voices, semitones: int, volume: int) -> None:
        """Loop `voices`, raised in pitch and tempo by `semitones`. A `volume` of 0 stops the music."""
        previous_music = self.music
        self.music = MusicState(voices if volume else (), semitones, volume)
        if self.music == previous_music:
            return
        try:
            if self.music_source and previous_music.voices is not self.music.voices:
                call_js(self.music_source, "stop")
                self.music_source = None
            self.update_music_nodes()
        except JsError:
            return

    def update_music_nodes(self) -> None:
        """Make the audio graph match `music`, starting to render its buffer if there is none."""
        voices, semitones, volume = self.music
        if voices and voices not in self.music_buffers:
            self.music_buffers[voices] = None
            scheduler.start(self.render_music(voices))
        if voices and self.music_buffers[voices] and not self.music_source:
            self.start_music_source(self.music_buffers[voices])
        if self.music_source:
            self.music_source.playbackRate.value = get_frequency_ratio(semitones)
            self.music_gain.gain.value = MAX_MUSIC_GAIN * volume / MAX_VOLUME

    def start_music_source(self, buffer: Any) -> None:
        self.resume_context()
        self.music_source = call_js(self.context, "createBufferSource")
        self.music_gain = call_js(self.context, "createGain")
        self.music_source.buffer = buffer
        self.music_source.loop = True
        call_js(self.music_source, "connect", self.music_gain)
        call_js(self.music_gain, "connect", self.context.destination)
        call_js(self.music_source, "start")

    def render_music(self, voices: Voices) -> Coroutine[None]:
        """Render `voices` to a mono buffer as long as the first voice, and play it if it is still current."""
        _, beat_seconds, notation = voices[0]
        sample_count = int(beat_seconds * len(notation.split()) * MUSIC_SAMPLE_RATE_HZ)
        try:
            context = call_js(window, "OfflineAudioContext", 1, sample_count, MUSIC_SAMPLE_RATE_HZ)
            for tune in voices:
                yield from schedule_tune(context, tune, 0, 1)
            self.music_buffers[voices] = yield from await_promise(call_js(context, "startRendering"))
            self.update_music_nodes()
        except JsError:
            return


sound = Sound()
