name: swap
version: 1.0
description: Swap a device for a new one.
examples:
  - I want to swap my device.
  - Please replace my router.
  - 機器を交換したいです。
steps:
  - {call: devices, as: devices}
  - {collect: device, among: devices}
  - {call: swap, with: {device: device}}
  - end: swapped
