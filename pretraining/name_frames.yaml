# Model-written sentences in which the name tagger meets people, and things that look like them.
# {a|b} is one of its parts, and <role> one of the language's phrases of that key. NAME is a person, with or without a
# title; FIRST and LAST are parts of a name. THING, FIRM, PLACE and DISH are not people, and neither are BRAND (a
# surname) and OWNER (a first name), which stand in the name of a firm or a place.
en:
  title: Mr|Mr.|Mrs|Mrs.|Ms|Ms.|Miss|Dr|Dr.|mr|mr.|Doctor|Chef|Nurse|Prof.|Officer|Captain|Sir|Madam|Mister
  role: >-
    waiter|waitress|server|manager|receptionist|agent|driver|host|hostess|bartender|chef|owner|guide|nurse|doctor|dentist|
    technician|engineer|rep|representative|advisor|consultant|assistant|cashier|supervisor|stylist|instructor|teacher|
    trainer|salesman|attendant|steward|stewardess|captain|mechanic|courier|therapist|boss|team lead|director|CEO|lady|guy|
    girl|gentleman|woman|man|staff member|employee|service boy|delivery boy|landlord|broker|barista|clerk|officer|staff|GM
  kin: wife|husband|son|daughter|friend|sister|brother|mother|father|mum|dad|partner|colleague|boyfriend|girlfriend|cousin|neighbour|aunt|coworker
  manner: >-
    rude|helpful|friendly|great|amazing|awesome|polite|attentive|useless|lovely|professional|patient|kind|slow|the best|
    excellent|courteous|arrogant|dismissive|knowledgeable|good|nice|fantastic|unhelpful|wonderful|terrible|sweet|a star
  was: "{was|is|was very|is so|was really|has been|was not|is always|was super}"
  did: >-
    helped us|served us|took our order|told me|said|promised|explained|called me|ignored us|recommended the special|greeted us|
    took care of us|went above and beyond|fixed it|refused to help|showed us around|made us feel welcome|did a great job|
    apologised|never replied|answered my questions|shouted at me|brought the bill|checked us in|gave good service|
    suggested another one|looked after us|knows the menu|deserves a medal|came over|lied to us|rocks|made my day|
    handled the claim|kept us updated|arrived late|laughed|will help you|has been there for years|didn't listen|runs the place
  by: "{served|helped|greeted|assisted|hosted|seen|treated|looked after|contacted|told|called|attended|managed|run|written|trained|good service|great hospitality|food served}"
  quality: good|great|delicious|bad|awful|the best|amazing|overpriced|cold|slow|reliable|useless|okay|excellent|tasty|terrible|nice|cheap|awesome
  people:
    - "NAME <was> <manner>"
    - "NAME <did>"
    - "{and|but|then|when|because|so|Luckily|Also|Today|I think|Even|Finally,|However,|Last time} NAME {<did>|<was> <manner>}"
    - "NAME{,| -} {our|the|my} <role>{,|} {<did>|<was> <manner>}"
    - "NAME {at|in|from|on|behind} {the front desk|reception|the bar|customer service|support|sales|HR|FIRM|the PLACE branch|the counter} {<did>|<was> <manner>}"
    - "{Our|The|My|A|Their|} <role>{|||,| -|:} NAME{||,} {<did>|<was> <manner>|who <did>}"
    - "{Our|The|My} <role> {was|is|, |named|called|name is|by name} NAME"
    - "{A|The|One} <role> {named|called|( } NAME {)|||}{<did>|<was> <manner>}"
    - "{My|Our|His|Her} <kin>{||,} NAME {<did>|loved it|and I went there|ordered the DISH|uses it daily}"
    - "{Thanks|Thank you|Thanks to|Many thanks to|Special thanks to|Kudos to|Shout out to|Cheers|Hats off to|A big thank you to|Special mention to|Good job|Thank u}{|||,} NAME{| for the help| for everything| and team| and the staff| who <did>| you were <manner>}"
    - "{We were|I was|Was|Got|} <by> by NAME{| and FIRST| today|, who <was> <manner>| very well| at the desk}"
    - "{I|We} {spoke to|talked with|dealt with|asked|emailed|met|saw|called|complained to|worked with|went with|had|told|waited for|heard from|sat with|recommend|love|tipped|trust|miss|messaged} NAME{| about it| and she <did>| and he <did>| again| yesterday| as our <role>| for help| to check| in PLACE| a week ago}"
    - "{Ask for|Go see|Avoid|Look for|Speak to|Be sure to request|Say hi to|Try to get|Contact|Do not deal with} NAME{| if you can|, she is <manner>|, he is <manner>| at the bar| when you go}"
    - "{My name is|I am|I'm|It's|Name:|His name was|Her name is|Signed,|Regards,|Sincerely|Best,|From|-|--|Attn:|Booked under|The account holder is|Posted by|Reviewer:} NAME{|| of PLACE| from PLACE|, PLACE| and I have a complaint| here}"
    - "{Hi|Hello|Dear|Hey|Sorry|Good morning} NAME{,|!|, thanks for the reply}"
    - "{FIRST|NAME}{ and|,| &| or} FIRST {were <manner>|are <manner>|<did>|both <did>}"
    - "FIRST, FIRST{,|} and FIRST {were <manner>|<did>}"
    - "{The staff|Everyone|The team|All were <manner>}{,|} {especially|particularly|like|including|except|esp|apart from} NAME{| and FIRST| who <did>}"
    - "{Great|Good|Poor|Excellent|Nice|Bad} {service|help|advice|experience|haircut|class|session|work|call|chat} {from|by|with|of|given by} NAME"
    - "NAME's {service|help|advice|behaviour|team|smile|manner|class|reply|birthday|recommendation|work} {was <quality>|made the day|is <quality>}"
    - "{Five stars|Full marks|No tip|A present|Respect|Bonus points|It was all down|Nothing was too much trouble} {for|to} NAME"
    - "FIRST {sir|ji|bhai|madam|mam|garu|san} <was> <manner>"
    - "{<role>|<manner> <role>} NAME"
  things:
    - "{THING|FIRM|DISH|PLACE} <was> <quality>"
    - "{The|Their|This|My|Our|A} {THING|FIRM|DISH|DISH|FIRM THING} {<was> <quality>|broke|arrived late|works fine|tasted <quality>|app|is a must}"
    - "{I|We} {ordered|had|tried|ate|loved|recommend|shared|liked|got} {the|a|some||} DISH{| and DISH|, DISH and DISH| with DISH| which was <quality>| for lunch}"
    - "{Must try|Starters:|Try the|Best|Loved the|Go for|Avoid the|Mains -|Good|Especially the} DISH{|, DISH| and DISH| in town}"
    - "{I|We} {bought|use|switched to|called|ordered from|flew|flew with|bank with|work at|worked for|contacted|love|left|booked through|installed|trust} FIRM{| last year| again| and FIRM| for years| about it| in PLACE}"
    - "{Thanks|Thank you|Well done|Shame on you|Avoid|Dear|Kudos to|Never again} FIRM{|| team| for the service}"
    - "FIRM{'s|} {support|customer service|staff|app|lounge|management|website|prices|delivery|employees|card} {<was> <quality>|<did>}"
    - "FIRM {has|offers|charges|needs|should have|makes|sells|provides|refunded|sent} {good|a|no|too many|the} {THING|benefits|fees|replacement}"
    - "{Made|Sold|Delivered|Operated|Owned|Run|Shipped} by FIRM"
    - "{I live|We stayed|We were|It is|The best place|The lounge|Their office|Only|Based} {in|near|at|outside} PLACE{||, PLACE| for a week| airport| city centre}"
    - "{Flew|Flight|We drove|Moved|Travelling|On the way} {from PLACE to|to|via|from|out of} PLACE"
    - "{The|Their} PLACE {branch|office|store|lounge|location|team} <was> <quality>"
    - "{We ate at|We went to|Dinner at|I like|Stayed at|Better than|Welcome to|Next to} {OWNER's|BRAND's|OWNER's Pizza|the BRAND|BRAND Hotel|Hotel BRAND|Cafe OWNER|BRAND Park|BRAND Street|St OWNER|San OWNER|BRAND & Co|the OWNER BRAND Lounge|OWNER's Kitchen|BRAND Bank|FIRM|FIRM}"
    - "{The|Our|My} <role> {<did>|<was> <manner>|at FIRM <did>|in PLACE <did>}"
    - "{The|Our|My} <role> {recommended|brought|forgot|suggested} {the |}DISH"
    - "{On|Last|Every|Since|In|For} {Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday|January|February|March|April|May|June|July|August|Christmas|Easter|Diwali|Ramadan} {we went back|it was <quality>}"
    - "{Indian|Thai|Italian|Chinese|Mexican|German|French|Korean|Greek|Asian|Mughlai|Punjabi|Hyderabadi|Cajun|Tuscan|Sichuan} {DISH|food|cuisine|style} <was> <quality>"
    - "THING{:| -} {<quality>|4/5|THING and THING}"
de:
  title: Herr|Herr|Herrn|Frau|Frau|Hr.|Fr.|Dr.|Herr Dr.|Frau Dr.|Rechtsanwalt|Prof.
  role: Mitarbeiter|Mitarbeiterin|Berater|Beraterin|Kellner|Kellnerin|Sachbearbeiter|Sachbearbeiterin|Anwalt|Anwältin|Chef|Fahrer|Ärztin|Kollege|Verkäufer|Dame|Techniker|Ansprechpartner|Bedienung
  manner: freundlich|unfreundlich|kompetent|hilfsbereit|nett|super|arrogant|geduldig|überfordert|schnell|eine Katastrophe|schlecht|top|nicht erreichbar|zu teuer
  did: war sehr <manner>|ist <manner>|hat mir geholfen|hat uns gut beraten|sagte nein|meldete sich nicht|erklärte alles|konnte das klären|rief zurück|hat die THING abgelehnt|antwortet nie|bediente uns
  the: der|die|das|eine|ein|meine|keine|diese|unsere|ihre|den|dem|einen|einer|meiner|jede|gute|schnelle|schlechter|sehr gute|tolle|zur|zum|im|beim|vom
  people:
    - "NAME <did>"
    - "{Der|Die|Mein|Meine|Unser|Ein|Ihr} <role>{||,} NAME{||,} <did>"
    - "{Vielen Dank|Danke|Herzlichen Dank an|Danke an|Besonderer Dank gilt|Hallo|Liebe|Lieber|Sehr geehrte|Gruß|Grüße,|Mein Name ist|Ich heiße} NAME{|| für die THING| und das Team}"
    - "{Ich habe|Wir haben|Habe} {mit NAME {gesprochen|telefoniert}|NAME {angerufen|geschrieben|gefragt}|bei NAME {gebucht|nachgefragt}}"
    - "{Die THING|Gute Beratung|Das Gespräch|Der Kontakt|Die Antwort|Wir wurden} {von|durch|mit|bei} NAME {war <manner>|bedient|betreut|}"
    - "{Leider|Heute|Dann|Zum Glück|Trotzdem} {war|hat|kam|konnte|meinte|half} NAME {<manner>|nicht helfen|sofort|uns|alles geregelt}"
    - "{Besonders|Vor allem|Auch|Nur|Dank} NAME {und FIRST |}<did>"
    - "{Mein Mann|Meine Tochter|Mein Sohn|Meine Freundin} FIRST <did>"
  things:
    - "{<the> |<the> |}THING {war|ist|wurde|bleibt} {<manner>|abgelehnt|bezahlt|nicht übernommen}"
    - "{Ich habe|Wir haben|Man hat|Leider wurde|Es gibt|Danke für|Vielen Dank für|Nach|Wegen|Trotz} {<the> |<the> |}THING {|bekommen|gekündigt|und THING|<the> THING|erhalten|bestellt}"
    - "{mit|ohne|bei|von|auf|für|an|per|in|nach|zu|als|und|oder|laut|aus|durch} {<the> |}THING {|und THING|zu tun|gewartet|ist das <manner>}"
    - "{Die |Der |}FIRM {ist <manner>|zahlt nicht|hat <the> THING abgelehnt|kann ich empfehlen|GmbH}"
    - "{Ich bin|Wir sind|Seit Jahren|Nie wieder|Finger weg} {bei|bei der|von|von der|mit der|} FIRM {versichert|Kunde|zufrieden|}"
    - "{Wir waren|Die Filiale|Das Hotel|Ich wohne|Auf dem Weg} {in|nach|bei} PLACE"
    - "{Der|Die|Mein|Ein} <role> {<did>|der FIRM <did>|am THING <did>}"
    - "{Meine Frau|Die Frau|Der Herr|Ein Herr|Eine Frau} {<did>|am Telefon <did>|und ich}"
    - "{Wir hatten|Es gab|Lecker:} DISH {mit|und} DISH"
es:
  title: Sr.|Sra.|señor|señora|Don|Doña|Dr.|Dra.|señorita
  did: fue muy amable|nos atendió genial|es un encanto|nos ayudó mucho|fue grosero|me dijo que no|nos recomendó el vino|muy atenta|no respondió
  people:
    - "{|Y |Pero |Luego }NAME <did>"
    - "{El camarero|La camarera|El dueño|La recepcionista|Nuestro guía|El gerente|La chica|Mi amiga|El chef}{||,} NAME{||,} <did>"
    - "{Gracias|Gracias a|Nos atendió|Hablé con|Atendidos por|Me llamo|Soy|Saludos a|En especial|Mención para|El trato de} NAME{| y FIRST| por todo| que <did>}"
  things:
    - "{Pedimos|Probamos|Recomiendo el|Muy rico el|Lo mejor, la|El|La} {DISH|THING}{| con DISH| y DISH| estaba frío}"
    - "{Estuvimos en|Vivo en|El mejor de|Cerca de|Viajamos a} PLACE"
    - "{Compré en|Soy cliente de|El restaurante|Gracias|Fuimos a|El hotel} {FIRM|FIRM|Casa OWNER}{| es caro| desde hace años}"
fr:
  title: M.|Mme|Monsieur|Madame|Mr|Dr|Mlle|Maître|Docteur
  did: a été adorable|est très pro|nous a bien conseillés|était désagréable|m'a rappelé|nous a servis|ne sait rien|au top|s'est occupée de nous
  people:
    - "{|Et |Mais |Heureusement }NAME <did>"
    - "{Le serveur|La serveuse|Notre guide|Le gérant|La conseillère|Le chef|Mon ami|La vendeuse}{||,} NAME{||,} <did>"
    - "{Merci|Merci à|Bravo à|Servis par|J'ai parlé avec|Je m'appelle|Demandez|Mention spéciale pour|L'accueil de|J'ai appelé} NAME{| et FIRST| pour son aide| qui <did>}"
  things:
    - "{Nous avons pris|J'ai goûté le|Très bon|Le|La|Les} {DISH|THING}{| avec DISH| et DISH| était froid}"
    - "{Nous étions à|J'habite à|Le meilleur de|Près de|En route pour} PLACE"
    - "{Acheté chez|Client de|Le restaurant|Merci|L'hôtel} {FIRM|FIRM|Chez OWNER}{| est cher| depuis des années}"
nl:
  title: meneer|mevrouw|Dhr.|Mevr.|de heer|dokter
  did: was erg vriendelijk|heeft ons goed geholpen|was onbeschoft|hielp meteen|is een topper|gaf goed advies|reageerde niet
  people:
    - "{|En |Maar }NAME <did>"
    - "{De ober|Onze serveerster|De eigenaar|Medewerker|De monteur|Mijn vriendin}{||,} NAME <did>"
    - "{Bedankt|Dank aan|Geholpen door|Gesproken met|Ik ben|Groeten,|Complimenten voor|Vooral} NAME{| en FIRST| voor de hulp}"
  things:
    - "{We namen|De|Het|Heerlijke} {DISH|THING}{| met DISH| was koud}"
    - "{We waren in|Ik woon in|De beste van} PLACE"
    - "{Gekocht bij|Klant van|Restaurant|Bedankt} FIRM"
it:
  title: Sig.|Sig.ra|signor|signora|Dott.|Dott.ssa
  did: è stato gentilissimo|ci ha aiutato molto|è stata scortese|molto professionale|ci ha consigliato bene
  people:
    - "{|Il cameriere |La cameriera |Il titolare |La nostra guida }NAME <did>"
    - "{Grazie|Grazie a|Serviti da|Ho parlato con|Mi chiamo|Complimenti a} NAME{| e FIRST| per tutto}"
  things:
    - "{Abbiamo preso|Ottimo il|La|Il} {DISH|THING}{| con DISH| era freddo}"
    - "{Siamo stati a PLACE|Comprato da FIRM|Il migliore di PLACE}"
pt:
  title: Sr.|Sra.|senhor|dona|Dr.|Dra.
  did: foi muito simpático|nos atendeu muito bem|foi grosseira|resolveu tudo|é excelente
  people:
    - "{|O |A |O garçom |A atendente |O gerente }NAME <did>"
    - "{Obrigado|Obrigada ao|Atendidos pela|Falei com|Meu nome é|Parabéns ao} NAME{| e FIRST| pela ajuda}"
  things:
    - "{Pedimos|Ótimo o|A|O} {DISH|THING}{| com DISH| estava frio}"
    - "{Estivemos em PLACE|Comprei na FIRM|O melhor de PLACE}"
tr:
  title: Sayın|Dr.|Bay|Bayan
  did: çok ilgiliydi|yardımcı oldu|çok kibardı|cevap vermedi|güler yüzlüydü|bize kötü davrandı
  people:
    - "{|Garson |Müdür |Kurye |Satıcı |Temsilci |Arkadaşım }{NAME|FIRST Bey|FIRST Hanım|FIRST bey|FIRST hanım|FIRST usta} <did>"
    - "{FIRST Bey'e|FIRST hanıma|NAME'a|NAME'e} {teşekkürler|çok teşekkür ederim}"
    - "{Teşekkürler|Benim adım|Ben} NAME"
  things:
    - "{DISH|THING|FIRM} {çok güzeldi|soğuktu|tavsiye ederim|aldım|harika|hızlı geldi}"
    - "{PLACE'da en iyisi|FIRM'dan aldım|Teşekkürler FIRM}"
ru:
  title: господин|госпожа|доктор|г-н
  did: очень помогла|был вежлив|нагрубила|всё объяснил|не перезвонил|обслужила быстро
  people:
    - "{|Официант |Официантка |Менеджер |Администратор |Курьер |Врач }NAME <did>"
    - "{Спасибо|Отдельное спасибо|Нас обслуживал|Меня зовут|Говорил с|Спасибо официанту} NAME{| и FIRST| за помощь}"
  things:
    - "{Заказали|Очень вкусный|Понравился|} {DISH|THING}{| и DISH| был холодный}"
    - "{Были в PLACE|Купил в FIRM|Ресторан FIRM|Лучший в PLACE}"
