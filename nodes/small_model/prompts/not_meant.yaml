instructions: |
  Copy the words that name a thing which the customer says they do NOT mean or are moving away from. If there is none, use null.
examples:
  The scarf, not the gloves.: '{"not": "the gloves"}'
  I don't like the scarf from ticket 88.: '{"not": null}'
  Don't use my debit card, take the voucher.: '{"not": "my debit card"}'
  Move it from 3 Oak Way, Bath to 8 Quay St, Hull.: '{"not": "3 Oak Way, Bath"}'
  The mug was chipped and I don't need it.: '{"not": null}'
  青ではなく赤をお願いします。: '{"not": "青"}'
  It isn't T-55, I mean my earlier one.: '{"not": "T-55"}'
  T-55が届かないので調べてください。: '{"not": null}'
  The socks can stay, I like those.: '{"not": "The socks"}'
  I want a refund for the mug from my birthday parcel.: '{"not": null}'
  I'll keep the hat.: '{"not": "the hat"}'
