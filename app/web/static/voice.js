// Speaking with the device's own voices. A network voice would send the words to its maker.

// Apple's joke voices (Albert, Bad News, Bubbles…) and its robotic ones, which Safari lists first.
// Safari gives Apple's identifier as the voiceURI; other browsers on a Mac give only the name.
const ODD_FAMILY = /com\.apple\.(speech\.synthesis\.voice\.(?!Alex\b|[a-z])|eloquence\.)/;
const ODD_NAME = new RegExp(
  "^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Eddy|Flo|Fred|Good News|Grandma|Grandpa|Jester|" +
    "Junior|Kathy|Organ|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox)\\b",
);

/** The best local voice: English, natural, the system's default, the user's own accent. */
function localVoice() {
  const merit = (voice) =>
    (voice.lang.startsWith("en") ? 8 : 0) +
    (ODD_FAMILY.test(voice.voiceURI) || ODD_NAME.test(voice.name) ? 0 : 4) +
    (voice.default ? 2 : 0) +
    (voice.lang === navigator.language ? 1 : 0);
  const voices = (window.speechSynthesis?.getVoices() ?? []).filter((voice) => voice.localService);
  return voices.sort((one, other) => merit(other) - merit(one))[0];
}

// Some browsers load their voices only once they have been asked for.
localVoice();

/** Stop speaking at once. */
export const hush = () => window.speechSynthesis?.cancel();

/** Say `words` in place of whatever is being said. Returns false if the device has no voice. */
export function say(words, rate = 1) {
  const voice = localVoice();
  if (!voice) return false;
  hush();
  const utterance = new SpeechSynthesisUtterance(words);
  speechSynthesis.speak(Object.assign(utterance, { voice, lang: voice.lang, rate }));
  return true;
}
