// What the words of a message say. They are one sign among several, so the lists need not be complete.
import type { Tone } from '../../../sources/probe/protocol.js';

/** Alternatives that begin a word. Scripts without spaces are matched anywhere. */
function anyOf(spaced: string[], unspaced: string[] = []): RegExp {
  return new RegExp([`(?<![\\p{L}\\d])(?:${spaced.join('|')})`, ...unspaced].join('|'), 'iu');
}

const FAILURE = anyOf(
  [
    /errors?\b|invalid\b|incorrect|fail(?:ed|ure)\b|wrong\b|denied|declined|rejected|refused|unsuccessful|insufficient/,
    /unauthori[sz]ed|forbidden|timed out|(?:has|is) expired|(?:is|are) required|try again|unable to|^can ?n?[o']t\b/,
    /(?:not|n't) (?:been )?(?:valid|allowed|permitted|found|saved|sent|accepted|successful|match|exist)|could ?n[o']t/,
    /already (?:been )?(?:taken|exists|in use|registered)|(?:is|was) a problem|can ?n?[o']t be (?:blank|empty)/,
    /fehler\b|fehlgeschlagen|fehlerhaft|ungültig|falsch|abgelehnt|verweigert|konnten? .*nicht|existiert (?:nicht|bereits)/,
    /nicht (?:gefunden|möglich|erlaubt|gespeichert|erfolgreich|korrekt|überein)|(?:schon|bereits) vergeben|ist erforderlich/,
    /erreur|échec|échoué|invalide|refusé|impossible d|introuvable|est obligatoire|existe déjà/,
    /erro\b|errore|inv[aá]lid[oa]|no válid|non valid|rechazad|recusad|rifiutat|denegad|no se (?:pudo|ha podido)/,
    /não foi possível|falhou|falha\b|impossibile|non riuscit|ya existe|es obligatorio/,
    /fout\b|mislukt|ongeldig|geweigerd|onjuist|błąd|nieprawidłow|nie udało|odrzucon|hata\b|geçersiz|başarısız|reddedildi/,
    /ошибк|неверн|неправильн|некорректн|не удал[оа]сь|невозможно|отклон[её]н|отказано|недостаточно|не найдена?(?![а-я])/,
    /не существует|уже (?:существует|занят)|помилк|не вдалося/,
  ].map(({ source }) => source),
  [
    'エラー|失敗|できませんでした|正しくありません|無効な|拒否され|間違って|存在しません|必須です',
    '错误|錯誤|失败|无效|無效|无法|無法|被拒|不正确|不正確|不存在|已存在|不能为空',
    '오류|실패|잘못된|올바르지 않|거부되|거절되|خطأ|فشل|שגיאה|त्रुटि',
  ],
);

/** A rule or a request, which is as often a hint as a complaint. */
const DEMAND = anyOf(
  [
    "can ?n[o']t|can't|must\\b|required|missing|too (?:short|long|many|large)|please (?:enter|fill|select|choose|provide)",
    'pflichtfeld|muss\\b|darf nicht|bitte (?:geben|füllen|wählen)|obligatoi?r|veuillez|обязательн|заполните|введите',
  ],
  ['必須|入力してください|できません|必填|请输入|필수'],
);

/** Words of failure that tell of none, or that warn of what has yet to be done. */
const NO_FAILURE = new RegExp(
  anyOf(
    [
      '(?:no|0|zero|without|keine?|ohne|sans|aucune?|sin|sem|senza|nessun|geen|без|нет) (?:err|fail|invalid|fehler|fout|ошиб)\\p{L}*',
      '(?:errors?|failed|failures?|fehler): 0(?!\\p{L}|\\d)',
      "can ?n?[o']t be (?:undone|reversed|recovered|restored)",
    ],
    ['エラー(?:は|が)?(?:ありません|なし)|(?:没有|无)错误|元に戻せません|无法(?:撤销|恢复)|невозможно отменить'],
  ).source,
  'giu',
);

const SUCCESS = anyOf(
  [
    'success(?:ful(?:ly)?)?\\b|erfolgreich|avec succès|con éxito|correctamente|com sucesso|con successo|succesvol|успешно',
    '(?:saved|deleted|removed|created|added|sent|updated|archived|copied|fixed|resolved|cleared)[.!]?$',
    '(?:gespeichert|gelöscht|erstellt|(?:сохран|удал)[её]н[аоы]?)[.!]?$|added to\\b|removed from\\b',
    // A count of what was found.
    '^(?:found|showing) \\d|^\\d[\\d,.]* .*(?:found|gefunden)\\.?$',
  ],
  ['成功|(?:保存|削除|作成|完了)(?:し|され)ました'],
);
const NOT_QUITE = anyOf(
  ['(?:not|no|never|but|be|cannot|already|failed|unable|nicht|aber|bereits|non|pas|não|niet|не|но|уже)(?!\\p{L})'],
  ["n't|未|不|ません|^error\\b ?:|errors? (?:were |was )?found|fehler gefunden"],
);

/** "Job 8 has been moved." It may be bad news too, so it is told, and says nothing of success. */
export const reportsDeed = (message: string): boolean =>
  /\b(?:ha(?:s|ve) been|is no(?:w| longer)) \p{Ll}/u.test(message);

/** `failure` says that something went wrong, and `demand` may. */
export function meaningOf(message: string): 'failure' | 'demand' | 'success' | undefined {
  const words = message.normalize('NFKC').replaceAll('’', "'").replace(NO_FAILURE, ' ').trim();
  if (SUCCESS.test(words) && !NOT_QUITE.test(words)) return 'success';
  if (FAILURE.test(words)) return 'failure';
  return DEMAND.test(words) ? 'demand' : undefined;
}

const SYMBOLS: [RegExp, Tone][] = [
  [/^[❌⛔🚫🛑❗✖✗✘]/u, 'error'],
  [/^⚠/u, 'warning'],
  [/^[✅✓✔🎉]/u, 'success'],
  [/^[ℹⓘ]/u, 'notice'],
];

/** The tone of an icon that is written as a character. */
export function symbolTone(message: string): Tone | undefined {
  return SYMBOLS.find(([pattern]) => pattern.test(message))?.[1];
}

const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });
const MAX_LABEL_WORDS = 3;

/** A `figure` is a price, a count or a date. A `word` or a `phrase` may be a status. */
export function formOf(message: string): 'figure' | 'word' | 'phrase' | 'sentence' | 'question' {
  const words = [...WORDS.segment(message)].filter(({ segment }) => /^\p{L}/u.test(segment)).length;
  const isClosed = /\p{L}[.!。！]$/u.test(message);
  if (words === 0 || (/\d/.test(message) && words <= MAX_LABEL_WORDS && !/\p{L}[.。]$/u.test(message))) return 'figure';
  if (/[?？؟]/.test(message)) return 'question';
  if (words === 1) return 'word';
  return words > MAX_LABEL_WORDS || isClosed ? 'sentence' : 'phrase';
}
