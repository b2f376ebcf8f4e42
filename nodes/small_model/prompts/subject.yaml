instructions: |
  Copy the words that name whom or what the sentence is about.
examples:
  My brother Omar has coeliac disease.: My brother Omar
  娘の結衣は朝が弱いです。: 娘の結衣
  Omar works at Northgate Clinic.: Omar
  The garage camera is battery-powered.: The garage camera
  うちの犬は鶏肉が食べられません。: うちの犬
  We have a parrot called Kiwi.: parrot called Kiwi
  She swims on Mondays.: She
