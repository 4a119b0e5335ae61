# Phrases that are not the writer's own. They are looked for in text of any language.
# Each entry lists regular expressions, and ${name} stands for any of an earlier entry's.

# What sites and spreadsheets put in a cell that the customer left empty.
writing:
- '(?:written )?(?:comments?|review|text|content|description|message|subject|title)(?: text)?'
placeholders:
- no (?:negative|positive)
- '(?:there (?:are|is) )?no ${writing}(?: was| were)? (?:available|provided|given|entered|left|submitted)(?: (?:for|with|by) th(?:is|e) [a-z]+)?'
- '[(\[<](?:no ${writing}|empty|blank|none|deleted|removed|redacted|skipped|not answered|no answer)[)\]>]'
- '(?:the|this) (?:user|guest|customer|reviewer) (?:did|has)(?: not|n''t) (?:leave|left|write|written) an?y? ${writing}(?:,? and has left just a rating)?'
- (?:this )?(?:review|comment) (?:has no text|(?:has been|was) (?:removed|deleted|hidden))
- no review text
- (?:star )?rating only
- '#(?:name\?|value!|ref!|error!|spill!|n/a)'
- für diese bewertung sind keine kommentare verfügbar
- (?:der|dieser) gast hat keinen kommentar hinterlassen
- esta entrada no tiene comentarios
- ce client n'a pas laissé de commentaire
- 此用户(?:没有|未)(?:及时)?填写评[价论](?:内容)?
- (?:评价方未及时做出评价.)?系统默认好评

# What sites and mail systems add to a text. Each notice, translation and reply must hold one of its cues.
notices:
- (?:✅ *|❎ *)?(?:Trip Verified|Not Verified|Verified Review) *\|
- \[This review was collected as part of a promotion\.?\]
- The media could not be loaded\.
- '#{0,2}-{1,3} *Please (?:type your )?reply above this line *-+#*'
- '(?:CAUTION|WARNING|EXTERNAL)[A-Z ]{0,10}: This (?:e-?mail|message) (?:originated|came|was sent) from outside.*'
- \[(?:cid|image):[^\]\n]{0,200}\]
- (?:READ MORE|Read [Mm]ore|Show [Ll]ess) *$
notice_cues: [Verified, '\[(?:This|cid|image)', be loaded, above this line, from outside, READ MORE, 'Read
    [Mm]ore', 'Show [Ll]ess', Google]

# The firm's reply, and the words by which it speaks to the customer.
firm: ['[Oo]wner', '[Mm]anagement', '[Mm]anager', '[Dd]eveloper', '[Ss]eller', '[Hh]ost', '[Bb]usiness',
  '[Cc]ompany', '[Pp]roperty', '[Hh]otel']
reply_title:
- (?:Response|Reply) from (?:the )?(?:${firm}|[A-Z][\w.&' -]{0,40}?)
- ${firm}(?:'s)? (?:[Rr]esponse|[Rr]eply)
- Antwort (?:vom Inhaber|des Inhabers|des Entwicklers)
- Réponse du (?:propriétaire|développeur)
- Respuesta del (?:propietario|desarrollador)
- Reactie van de eigenaar
- Ответ (?:владельца|разработчика)
reply_cues: ['(?:Response|Reply) from', '${firm}(?:''s)? [Rr]e[sp]', 'Antwort ', 'Réponse ', 'Respuesta ',
  'Reactie ', 'Ответ ']
reply_age:
- (?:an?|\d+) \w+ ago
- \d[\d ./-]{4,9}\d
- (?:\d\d? )?[A-Z][a-z]{2,8} (?:\d\d?, )?\d{4}
reply_words: ['thanks?', sorry, dear, hi, hello, apologi\w+, 'your?', 'danke?', sie, 'ihre?', merci, vous,
  gracias, hola, bedankt, спасибо, здравствуйте]

# The speakers of a chat.
agent: [Agent, Support, Bot, Chatbot, Operator, Assistant, 'Advis[eo]r']
customer: [Customer, Client, User, Visitor, Caller]

# A text in two languages.
original_version: ['Originale?', Origineel, Avis d'origine, Texto original, Оригинал, Orijinal, 原文]
translated_en: [Translated by Google]
translated_de: [Übersetzt von Google, Von Google übersetzt]
translated_es: [Traducido por Google, Traducción de Google]
translated_fr: [Traduit par Google]
translated_it: [Traduzione di Google, Tradotto da Google]
translated_nl: [Vertaald door Google]
translated_pt: [Traduzido pelo Google, Tradução do Google]
translated_ru: [Переведено Google]
translated_tr: [Google tarafından çevrildi]
translated_zh: [由 Google 提供翻译]
translated_ja: [Google による翻訳]

# The head of a quoted mail.
wrote: [wrote, schrieb, a écrit, escribió, escreveu, schreef, geschreven, ha scritto, skrev, napisał,
  написал, yazdı, 写道]
dated: ['On', Am, Le, El, Em, Op, Il, Den]
from: [From, Von, De, Van, Da, Fra, Från, Od, От, Kimden, 发件人, 差出人]
sent: [Sent, Date, To, Gesendet, Datum, An, Envoyé, À, Enviado, Enviado el, Fecha, Para, Verzonden, Aan,
  Inviato, Отправлено, Кому, Gönderildi, Kime, 发送时间, 收件人]
subject: [Subject, Betreff, Objet, Asunto, Assunto, Onderwerp, Oggetto, Emne, Ämne, Temat, Тема, Konu,
  主题, 件名]
original: [original message, ursprüngliche nachricht, original-nachricht, message d'origine, mensaje original,
  mensagem original, oorspronkelijk bericht, messaggio originale, исходное сообщение, 原始邮件]
forwarded: [forwarded message, weitergeleitete nachricht, message transféré, mensaje reenviado, doorgestuurd
    bericht]
form_field: [message, message body, body, 'comments?', nachricht, mensaje, bericht]

# Closings, signatures and disclaimers.
formal:
- (?:(?:with )?(?:kind(?:est)?|best|warm(?:est)?|thanks (?:and|&)) )?regards
- best wishes
- (?:yours )?sincerely
- yours (?:faithfully|truly)
- (?:mit )?(?:freundliche|beste|viele|liebe|herzliche)n? gr(?:ü|ue)(?:ß|ss)en?
- mfg
- (?:bien )?cordialement
- '(?:un )?saludos?(?: cordiales)?'
- atentamente
- atenciosamente
- cordiali saluti
- (?:met )?vriendelijke groet(?:en)?
- med v[eä]nlig h(?:ilsen|älsning)
- с уважением
- saygılarımla
casual: ['(?:many )?thanks(?: in advance)?', thank you, cheers, best, all the best, danke, 'gru(?:ß|ss)',
  merci, gracias, groeten]
sent_from: [sent from, gesendet von, von meinem, 'envoyé de(?:puis)?', 'enviado d[eo]', enviado desde,
  'verzonden (?:vanaf|met)', verstuurd vanaf, inviato da, 'отправлено [си]з?']
devices: ['i?phone', ipad, android, samsung, galaxy, huawei, mobile, smartphone, blackberry, '(?:outlook|[a-z]{0,6}
    ?mail) f[oü]r', outlook, yahoo]
device:
- '${sent_from}(?: (?:my|meinem|mon|mi|meu|mijn))? ${devices}'
- get outlook for
this_mail:
- (?:(?:the (?:information|contents?) [\w ]{2,25})?this|diese|ce|este) (?:e-?mail|message|communication|nachricht|courriel|mensaje|correo)
is: [is, are, be, 'contains?', enthält, sont, est, son, es, 'contiene?t?']
confidential: [confidenti, confidenc, privileged, vertraulich]
intended: ['intended (?:solely|only)']
in_titles: [of, and, for, at, de, del, la, le, du, van, von, der, und, für, '[tmep]', tel, fax, phone,
  mobile]

# Headings that ask for praise or for faults, within a text or as the name of a column. They are in lower case.
pros:
- pros|positives?|likes|liked|advantages|strengths|vorteile|positiv|avantages|ventajas|vantagens|vantaggi
- voordelen|pluspunten|artıları?|достоинства|плюсы|优点|良い点
cons:
- cons|negatives?|dislikes|disliked|disadvantages|weaknesses|downsides|drawbacks|nachteile|negativ|inconvénients
- desventajas|contras|desvantagens|svantaggi|nadelen|minpunten|eksileri?|недостатки|минусы|缺点|悪い点
beside_heading: # as in Positive_Review
- the|reviews?|text|comments?|feedback|points|aspects|things|part
asks_for_praise:
- '^(?:${beside_heading} )*(?:${pros}|pro)(?: ${beside_heading})*$'
- \bwhat\b.{0,30}\b(?:do|did) you (?:most |really )?(?:like|love|enjoy|appreciate|value)\b(?!.{0,5} least)
- \bwhat (?:you|i|we) (?:liked?|loved?|enjoyed)\b(?!.{0,5} least)
- \bwhat (?:went|worked|works|(?:do|did|are) we do(?:ing)?) well|\bwhat (?:is|was) the best (?:thing|part)
- \bwas (?:hat|gefällt) (?:(?!nicht).){0,30}(?:gut|besten|besonders)\b
- qu avez vous (?:le plus )?(?:aimé|apprécié)|más (?:le|te) (?:ha )?gust
asks_for_faults:
- '^(?:${beside_heading} )*(?:${cons}|con|contra)(?: ${beside_heading})*$'
- \bwhat\b.{0,60}(?:\bdislike|(?:n t|\bnot) (?:you )?(?:like|enjoy)\b|\b(?:like|enjoy)(?:e?d)? (?:the )?least)
- \bwhat (?:went|was|is) wrong|\bwhat (?:is|was) the worst (?:thing|part)
- \b(?:what|how|where|anything)\b.{0,60}\b(?:(?:could|can|should) we|we (?:could|can|should)) (?:have )?(?:improved?|(?:do|done) better)\b
- \b(?:what|anything)\b.{0,30}\b(?:could|can|should|needs to) (?:be|have been) improved|^areas? (?:for|of) improvement
- \bwas .{0,40}(?:nicht (?:\w+ )?gefallen|verbessern|besser machen)
- pourrions nous améliorer|(?:podemos|podríamos) mejorar|menos (?:le|te) (?:ha )?gust
closes_headings:
- overall|in summary|in conclusion|all in all|fazit|insgesamt
form_notices:
- (?:Review c|C)ollected (?:by )?and hosted (?:on|by) [\w.]{1,40}

# The boxes of a checklist.
ticked:
- '[☑☒✅✔✓🗹■⬛]|\[ ?[xX✓✔] ?\]'
unticked:
- '[☐⬜◻□▢🔲🔳]|\[ {1,3}\]'
