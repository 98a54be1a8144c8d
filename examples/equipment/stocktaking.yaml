schedule: QuarterStart
description: The first morning of each quarter.
cron: 0 9 1 1,4,7,10 *
timezone: Europe/Amsterdam
---
policy: StocktakingReminder
description: Asks the office manager to count the equipment.
event: QuarterStart
do:
  - email:
      to: oskar@example.com
      subject: Time to count the equipment
      body: A new quarter has begun. Please count what is in stock.
