# Words at the two ends of a scale, which a sentence encoder takes to mean much the same. Model-written.
# Comparatives are left out, since "more hours" may be what a writer got or what she wants.
amount:
- >-
  many much lot lots long high big large huge excessive endless oversized
  viel viele vielen lang lange langen hoch hohe hohen groß große
  mucho mucha muchos muchas demasiado demasiados demasiadas largo larga largos largas alto alta grande grandes
  beaucoup longue longs longues élevé élevée grand
  veel hoog hoge groot grote
  много долго долгий длинный высокая высокий большой большая
  fazla uzun yüksek büyük
  多 长 高 大
- >-
  few little short low small tiny lack lacking insufficient limited cut cuts shortage
  wenig wenige kurz kurze niedrig niedrige gering geringe klein kleine
  poco poca pocos pocas corto corta bajo baja pequeño pequeña
  peu court courte faible petit petite
  weinig kort korte laag lage
  мало короткий низкая низкий маленький маленькая
  az kısa düşük küçük
  少 短 低 小
heat:
- hot warm boiling stuffy overheated heiß caliente calor chaud chaude heet жарко горячий sıcak 热 烫
- cold chilly freezing lukewarm kalt kalte frío fría froid froide koud холодно холодный soğuk 冷 凉
light:
- bright glaring hell grell brillante lumineux fel яркий parlak 亮
- dark dim gloomy dunkel oscuro oscura sombre donker тёмный темно karanlık 暗
firmness:
- firm stiff tough crunchy hart duro dura dur dure жёсткий sert 硬
- soft soggy saggy mushy weich blando blanda mou molle zacht мягкий yumuşak 软
fit:
- tight narrow snug eng estrecho apretado serré étroit strak krap тесный узкий dar 紧 窄
- loose wide baggy locker ancho holgado ample wijd широкий bol geniş 松 宽
time:
- early früh temprano tôt vroeg рано erken 早
- late spät tarde tard laat поздно geç 晚
speed:
- fast quick rushed schnell rápido rápida rapide snel быстро hızlı 快
- slow slowly sluggish langsam lento lenta lent lente traag langzaam медленно yavaş 慢
sound:
- loud noisy laut ruidoso bruyant luid громко громкий gürültülü 吵
- quiet faint inaudible leise silencioso silencieux stil тихо тихий sessiz 静
thickness:
- thick heavy dick schwer grueso pesado épais lourd dik zwaar толстый тяжёлый kalın ağır 厚 重
- thin flimsy watery dünn fino delgado mince dun тонкий ince 薄
taste:
- salty spicy sweet strong salzig scharf süß salado picante dulce salé épicé sucré zout zoet солёный сладкий tuzlu 咸 辣 甜
- bland tasteless weak fad soso insípido fade flauw пресный tatsız 淡
# "Not enough" is little, though "enough" alone is not much.
enough: enough sufficient genug genügend suficiente suficientes assez suffisamment genoeg достаточно хватает yeterli 够
