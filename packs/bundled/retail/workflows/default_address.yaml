name: default_address
version: 1.0
description: Change the default address of the account.
title: {en: Change your account's address, ja: ご登録住所の変更}
examples:
  - Update the default address on my account.
  - Please change the address in my profile.
  - My account still has my old address.
  - Set a new default address for future orders.
  - Correct my user address.
  - アカウントの登録住所を変更したいです。
  - 引っ越したので既定の住所を更新してください。
steps:
  - collect: identity
  - call: list_addresses
    as: addresses
  - collect: address
    among: addresses
  - call: modify_user_address
    with:
      address1: address.address1
      address2: address.address2
      city: address.city
      state: address.state
      country: address.country
      zip: address.zip
  - end: address_changed
