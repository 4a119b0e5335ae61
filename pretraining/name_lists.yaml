# Model-written. They fill what the lists of Faker and Mimesis lack: names in Latin letters, and things that reviews name.
people:
  south asia:
    first: >-
      Ramesh Suresh Mahesh Rajesh Naresh Ganesh Dinesh Mukesh Rakesh Santosh Satish Harish Girish Manish Ashish Rahul Rohit Amit
      Sumit Ankit Ajay Vijay Sanjay Manoj Anil Sunil Ravi Raju Kiran Krishna Srinivas Prasad Praveen Naveen Pradeep Deepak Vivek
      Vinod Pramod Ashok Alok Arun Varun Tarun Karthik Murali Gopal Mohan Sohan Shiva Shankar Sai Teja Nikhil Akhil Abhishek
      Subhash Prakash Vikas Bikash Biswajit Debashis Sourav Subrata Tapan Pappu Sonu Monu Bablu Chandan Kundan Ranjit Gurpreet
      Manpreet Jaspreet Imran Irfan Salman Asif Arif Sameer Shahid Javed Wasim Nadeem Rizwan Faisal Aslam Akram Zubair Rafiq Pooja
      Neha Priya Divya Swathi Sravani Anjali Kavita Sunita Anita Deepika Sneha Meena Rekha Aishwarya Nisha Ritu Shabana Nasreen
      Ayesha Sana Bhavana Madhavi Padma Radha Uma Dilip Govind Jitendra Narendra Surya Yogesh Lokesh Kasun Chaminda Bishnu Suman
    last: >-
      Kumar Singh Sharma Verma Gupta Patel Shah Reddy Rao Naidu Nair Menon Iyer Pillai Das Dutta Ghosh Bose Banerjee Mukherjee Roy
      Mishra Pandey Tiwari Yadav Joshi Patil Jadhav Shetty Hegde Gowda Khan Ansari Shaikh Siddiqui Hussain Rahman Chowdhury Malik
      Kaur Gill Sandhu Agarwal Jain Mehta Kapoor Malhotra Krishnan Raman Perera Fernando Thapa Gurung Shrestha Sahoo Nayak Mondal
  arab and persian:
    first: >-
      Mohammed Mohamed Muhammad Ahmed Ahmad Ali Omar Hassan Hussein Mahmoud Mustafa Ibrahim Youssef Karim Samir Walid Bilal Hamza
      Abdullah Abdul Rashid Nasser Jamal Fadi Rami Sami Hani Amr Wael Fatima Aisha Mariam Layla Salma Rania Dina Huda Amira Nadia
      Reem Hala Zainab Khadija Reza Mehdi Amir Farid Babak Arash Leila Maryam Neda Azadeh Yossi Avi Noa Tamar Eyal Nikos Yiannis
    last: >-
      Abbas Saleh Hamdan Nasser Khalil Aziz Farouk Suleiman Osman El-Sayed Al-Harbi Al-Farsi Bouazizi Benali Cherif Amrani Sabbagh
      Hosseini Ahmadi Karimi Rezaei Moradi Jafari Cohen Levi Peretz Friedman Papadopoulos Georgiou Konstantinou
  east asia:
    first: >-
      Wei Jing Ming Hui Yan Ling Jun Hao Lei Xin Mei Fang Ying Xiaoming Zhiwei Yifan Zihan Haoran Meiling Jiahui Wenjie Yuxuan
      Hiroshi Takashi Kenji Yuki Akiko Yumi Satoshi Naoki Keiko Daiki Ayumi Ryota Misaki Tomoko Min-jun Seo-yeon Ji-hoon Hye-jin
      Soo-jin Dong-hyun Eunji Jisoo Hyunwoo Sungmin Youngho Ka-wai Siu-ming
    last: >-
      Wang Li Zhang Liu Chen Yang Huang Zhao Wu Xu Sun Zhu Lin Guo Chan Wong Cheung Lau Ng Tan Lim Goh Kim Lee Park Choi Jung Kang
      Yoon Cho Sato Suzuki Tanaka Watanabe Yamamoto Nakamura Kobayashi Kato Yoshida Yamada
  south-east asia:
    first: >-
      Minh Linh Anh Huong Trang Tuan Hung Phuong Ngoc Duc Thanh Hoa Lan Nam Ploy Nok Pim Anong Niran Kanya Somsak Supaporn Putu
      Ketut Budi Agus Dewi Nurul Aziz Hafiz Farah Maricel Jomar Rowena Jayson Marites Arnel Tane Aroha Mele Keanu Leilani
    last: Nguyen Tran Le Pham Hoang Vu Dang Bui Ngo Srisuk Wongsawat Chaiyaporn Santoso Wijaya Ismail Yusof Bautista Macaraeg Dizon Fonoti
  africa:
    first: >-
      Chinedu Emeka Ngozi Ifeanyi Uche Chioma Obinna Nkechi Tunde Segun Femi Funke Bukola Yetunde Temitope Adebayo Kemi Damilola
      Musa Aminu Sani Halima Kofi Kwame Yaw Akosua Abena Kamau Otieno Achieng Njeri Baraka Thabo Lerato Themba Zanele Bongani Farai
      Tatenda Abebe Selam Dawit Mamadou Ousmane Fatou Moussa Abdi Hodan Blessing Precious Godwin
    last: >-
      Okafor Eze Nwosu Okeke Adebayo Balogun Afolabi Oyelaran Abubakar Danjuma Mensah Boateng Asante Mwangi Odhiambo Kipchoge Dlamini
      Nkosi Ndlovu Moyo Banda Phiri Haile Girma Diop Traoré Koné Ndiaye Warsame
  slavic in latin letters:
    first: Sergei Alexei Vladimir Nikolai Andrei Igor Oleg Yuri Pavel Olga Svetlana Natalia Tatiana Irina Yulia Anastasia Taras Bogdan Dragan Jelena
    last: Ivanov Petrova Smirnov Kuznetsova Sokolov Popova Volkov Shevchenko Kovalenko Tkachuk Petrovic Nikolic Dimitrov Georgieva
  short forms:
    first: >-
      Mike Dave Steve Tom Tim Jim Joe Bob Rob Ben Dan Sam Matt Chris Nick Tony Andy Pete Greg Jeff Josh Jake Zach Alex Ed Ken Ron
      Phil Liz Kate Katie Jen Jess Becky Sue Kim Deb Meg Beth Abby Vicky Mandy Steph Cathy Mark Bill Will Grace Rose Joy Hope
      Faith Pat Max Jack Frank Ray Dawn Amber Holly Lily Summer John Mary Sarah David Lisa Paul James Emma Anna Maria Michael Laura
    last: Smith Brown White Green Black Young King Hill Wood Cook Baker Price Bell Long Day Stone Fox Hall Walker Jones Miller Taylor
firms: >-
  Amazon, Apple, Google, Samsung, Sony, Dell, Lenovo, Asus, Acer, Toshiba, Bose, Logitech, Nike, Adidas, Zara, Ikea, Walmart, Costco,
  Tesco, Aldi, Lidl, Starbucks, McDonald's, Wendy's, Subway, Uber, Lyft, Airbnb, Expedia, Hilton, Marriott, Hyatt, Ibis, Lufthansa,
  Emirates, Qantas, Ryanair, Delta, Etihad, Iberia, Vodafone, Verizon, Comcast, Airtel, PayPal, Revolut, Monzo, Klarna, Visa,
  Barclays, Allianz, Axa, Aviva, Geico, Toyota, Honda, Ford, Tesla, Audi, Bosch, Siemens, Miele, Dyson, Philips, Netflix, Spotify,
  Zoom, Slack, Excel, Windows, Android, Alexa, Siri, Kindle, Facebook, Instagram, WhatsApp, Deliveroo, Grubhub, Flipkart, Paytm,
  Jumia, Shopee, Alibaba, Xiaomi, Huawei, Zalando, Telekom, Sparkasse, Carrefour, Mercadona, FedEx, DHL, Hermes, Deloitte, Oracle,
  Infosys, Pepsi, Heineken, Nespresso, Lego, Garmin, Fitbit, Tripadvisor, Groupon, Etsy, Sephora
dishes: >-
  biryani, paneer tikka, butter naan, dal makhani, masala dosa, idli, vada, samosa, pakora, korma, vindaloo, rogan josh, tandoori roti,
  seekh kebab, gulab jamun, kulfi, lassi, raita, pulao, paratha, chaat, pani puri, aloo gobi, chana masala, jalebi, kheer, halwa,
  thali, kofta, momos, manchurian, shawarma, falafel, hummus, tabbouleh, baklava, gyro, moussaka, sushi, sashimi, ramen, udon, tempura,
  teriyaki, gyoza, miso, bibimbap, bulgogi, kimchi, pho, banh mi, pad thai, tom yum, laksa, satay, rendang, dim sum, kung pao, chow
  mein, tacos, burrito, quesadilla, enchiladas, carnitas, ceviche, churros, paella, tapas, risotto, gnocchi, carbonara, bruschetta,
  tiramisu, gelato, margherita, caesar salad, eggs benedict, chicken alfredo, mojito, margarita, bloody mary, latte, merlot, jollof,
  injera, tagine, pierogi, schnitzel, poutine
