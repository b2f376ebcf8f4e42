instructions: |
  Fill in the form from the customer's message, as JSON. Copy each value exactly from the message, in as few words as give it. Use null for whatever the message does not state. Never guess.
examples:
  "plant: Kind of plant\nshop: Name of the shop\ntown: Town to deliver to\nMessage: Can you get me some tulips sent to Leeds?": '{"plant": "tulips", "shop": null, "town": "Leeds"}'
  "plant: Kind of plant\nshop: Name of the shop\ntown: Town to deliver to\nMessage: I'm looking for a plant, can you help me find a shop?": '{"plant": null, "shop": null, "town": null}'
  "coach: Name of the coach\nday: Day of the lesson\npupils: Number of pupils\nsport: The sport\nMessage: No, not Monday. Make it the 9th, for three of us, with Ana Reyes.": '{"coach": "Ana Reyes", "day": "the 9th", "pupils": "three", "sport": null}'
  "branch: 受け取る店舗\ncolour: 色\nitem: 商品の種類\nwrapped: 包装の有無\nMessage: こんにちは。金沢店で傘を受け取りたいのですが。": '{"branch": "金沢店", "colour": null, "item": "傘", "wrapped": null}'
  "from_size: Present size\nto_size: Size wanted\nurgent: Whether it is urgent\nMessage: I need large instead of my medium, as soon as you can": '{"from_size": "medium", "to_size": "large", "urgent": "as soon as you can"}'
  "fault: What is wrong\nmodel: Model of the oven\nMessage: I'd like to book a repair for my oven, please.": '{"fault": null, "model": null}'
