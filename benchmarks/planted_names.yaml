# Model-written. The name tagger's training leaves out every word under `names`, and has frames of its own.
# Names and frames go to the dev and the test split in turn. In a frame, @ is the name, and & a surname after a title.
names:
  Britain and Ireland: Gemma Pritchard, Callum Ashworth, Niamh Gallagher, Rhys Pemberton, Imogen Thackeray, Declan O'Rourke, Fiona MacAskill, Gareth Whitlock, Poppy Hargreaves, Alistair Finch
  United States: Tyler Brubaker, Kayla Hendricks, DeShawn Whitfield, Brittany Kowalczyk, Cody Lindgren, Latoya Gaines, Travis McAllister, Shelby Dunlap, Chuck Rasmussen, Meredith Stroud
  Germany and Austria: Jörg Oberländer, Annika Brandstetter, Uwe Kretschmer, Svenja Hollerbach, Torsten Wiegand, Heike Pfister, Malte Rademacher, Birgit Zöllner, Lennart Eichhorn, Gudrun Haselböck
  France: Thibault Marchetti, Océane Delacroix, Gaël Fontenay, Solène Berthelot, Jean-Baptiste Rochefort, Maëlle Guérin, Aurélien Pasquier, Capucine Lemoine
  Spain and Latin America: Ximena Quiroga, Joaquín Echeverría, Maite Zubizarreta, Rodrigo Villalobos, Yesenia Carranza, Iker Montalbán, Rocío Bustamante, Efraín Paredes
  Italy, Portugal and Brazil: Giada Bellucci, Tommaso Cattaneo, Thiago Figueiredo, Larissa Bittencourt, Ilaria Scognamiglio, Nuno Valadares, Edoardo Zanetti, Joana Sequeira
  Northern Europe: Sanne Hoekstra, Joost Verbruggen, Sigrid Lindqvist, Mikkel Overgaard, Aino Heikkinen, Eirik Solberg, Femke Dijkman, Tuomas Rautio
  Eastern Europe: Agnieszka Wiśniewska, Wojciech Szczepański, Oksana Bondarenko, Dmitri Voronov, Ionuț Munteanu, Zsófia Szekeres, Milos Jovanovic, Ekaterina Lebedeva
  Turkey, Iran and Greece: Burak Yıldırım, Zeynep Karaca, Shirin Farahani, Kourosh Tehrani, Eleni Papadaki, Stavros Nikolaidis, Gökhan Erdem, Parisa Mansouri
  Arab countries and Israel: Khaled Mansour, Noura Haddad, Tarek Al-Masri, Yasmine Benjelloun, Ziad Khoury, Maysa Darwish, Itai Shapira, Shira Mizrahi
  South Asia: Priyanka Deshpande, Venkatesh Subramanian, Harpreet Dhillon, Anirban Chatterjee, Shreya Kulkarni, Farhan Qureshi, Nimal Jayasuriya, Lakshmi Nambiar, Sandeep Rathore, Tahmina Akter
  East Asia: Xiaoling Zhou, Jianguo Tang, Haruka Matsumoto, Kenta Fujiwara, Ji-woo Hwang, Minseok Baek, Yuting Liao, Sakura Ishikawa
  South-East Asia and the Pacific: Thuy Huynh, Quang Dinh, Somchai Rattanakul, Siti Rahayu, Jericho Dimaculangan, Wayan Sudarsana, Sione Tuilagi, Marama Ngata
  Africa: Chiamaka Okonkwo, Oluwaseun Adeyemi, Kwabena Owusu, Thandiwe Mokoena, Wanjiru Kariuki, Tesfaye Bekele, Aminata Diallo, Tendai Chikwanha, Babatunde Ogunleye, Sipho Mahlangu
frames:
  en:
    - "@ could not have cared less."
    - "@ sorted everything out within the hour."
    - "Ten out of ten for @."
    - "If you get the choice, book with @."
    - "I was passed on to @, who hung up."
    - "Our concierge @ found us a table."
    - "We were fobbed off by @ twice."
    - "Credit where it's due, @ tried hard."
    - "According to @ the refund had gone out."
    - "Please pass my gratitude to @ on the night shift."
    - "The trainee (@) looked lost."
    - "Mr & never rang back."
    - "I had a long wait for Dr. & on Monday."
    - "Mrs & from accounts sent the wrong bill."
    - "Only Ms. & took it seriously."
    - "Somebody by the name of @ picked up."
    - "This is @ writing again about the same thing."
    - "My niece @ was thrilled."
    - "It took @ three tries to get it right."
    - "I blame @ for the mix-up."
    - "@'s attitude needs work."
    - "Without @ we would still be waiting."
    - "Give @ a raise!"
    - "Well done @, keep it up."
  de:
    - "@ hat sich um nichts gekümmert."
    - "Ein dickes Lob geht an @."
    - "Herr & ließ uns einfach stehen."
    - "Laut Frau & sei alles erledigt."
    - "Unsere Betreuerin @ wusste sofort Bescheid."
    - "Ohne @ hätte ich längst aufgegeben."
    - "Ich wurde an Herrn & verwiesen."
    - "Am Schalter saß @ und telefonierte."
    - "Dr. & nahm sich kaum Zeit."
    - "Auf den Rückruf von @ warte ich noch."
  es:
    - "@ ni siquiera nos miró."
    - "Un diez para @."
    - "La señora & perdió nuestra reserva."
    - "El encargado, @, no quiso escucharnos."
    - "Pregunté por @ y no estaba."
    - "Según el Sr. & todo estaba bien."
  fr:
    - "@ nous a complètement oubliés."
    - "Chapeau à @ pour sa patience."
    - "Madame & ne répond jamais."
    - "Le patron, @, est venu s'excuser."
    - "Sans @ nous serions partis."
    - "J'ai relancé M. & trois fois."
  nl:
    - "@ liet ons een uur wachten."
    - "Petje af voor @."
    - "Mevrouw & belde nooit terug."
    - "Onze gastvrouw @ wist alles van wijn."
  tr:
    - "@ bizimle hiç ilgilenmedi."
    - "@ Bey sorunu hemen çözdü."
    - "Kasadaki @ çok kabaydı."
    - "Özellikle @ Hanım harikaydı."
