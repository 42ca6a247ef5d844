# Held-out set. Invented conversations, written and labelled by a model without sight of the code.
users:
  marit: Marit Solheim
  tomasz: Tomasz Wieczorek
  ines: Ines Carvalho
  declan: Declan Moriarty
  anjali: Anjali Deshmukh
  florian: Florian Aigner
  odile: Odile Marchetti
conversations:
  - id: en-01
    user: tomasz
    at: 2026-03-02T05:55:00Z
    turns:
      - role: user
        text: "hobber 2 again. Katarzyna swapped the spindle cooling pump last Friday and it still runs hot"
        keep:
          - id: hob-pump
            kind: event
            must: ["Katarzyna", "pump", "2026-02-27"]
            about: ["GLW-HOB-02", "Katarzyna Pawlak", "INC0047102"]
      - role: assistant
        text: "With a new pump, I would check the heat exchanger for blockage and then the bearing preload."
      - role: user
        text: "ok. when you give me pressures use bar, never psi, nobody here thinks in psi"
        keep:
          - id: bar
            kind: preference
            must: ["bar", "psi"]
            about: []
      - role: assistant
        text: "Will do. Cooling circuits like this typically run at 3 to 4 bar."
  - id: en-02
    user: marit
    at: 2026-03-03T08:12:00Z
    turns:
      - role: user
        text: "need a cover note for the Nordvik Marine frame agreement renewal. they're on 45 days payment terms, mention that nothing else changes"
        keep:
          - id: marine-terms
            kind: fact
            must: ["Nordvik Marine", "45 days"]
            about: ["Nordvik Marine"]
      - role: assistant
        text: "Dear Mr Haugland, please find the renewal attached. Payment remains at 45 days and all other conditions are unchanged. We look forward to another year together."
      - role: user
        text: "too stiff. Sindre can't stand being called Mr, always first name with him. and anything you write for me, british spelling please"
        keep:
          - id: sindre-name
            kind: fact
            must: ["Sindre", "first name"]
            about: ["Sindre Haugland"]
          - id: british
            kind: preference
            must: ["british"]
            about: []
      - role: assistant
        text: "Hi Sindre, the renewal is attached, same conditions as before. Shout if anything looks off."
  - id: en-03
    user: ines
    at: 2026-03-04T09:30:00Z
    turns:
      - role: user
        text: "Good morning. Could you tidy up this sentence for the finance handbook? Purchases of €2,500 or more are capitalised, except software subscriptions, which are always expensed."
        keep:
          - id: capitalise
            kind: rule
            must: ["2,500", "capitalis", "software subscriptions", "expensed"]
            about: []
      - role: assistant
        text: "\"Capitalise purchases of €2,500 or more. Always expense software subscriptions.\""
      - role: user
        text: "Thank you. In any table you make for me, negatives go in parentheses rather than with a minus sign."
        keep:
          - id: negatives
            kind: preference
            must: ["negative", "parentheses"]
            about: []
      - role: assistant
        text: "Noted: (1,200) rather than -1,200."
  - id: en-04
    user: declan
    at: 2026-03-05T10:02:00Z
    turns:
      - role: user
        text: "quick one, patch window for erp-db-01 is Sunday 02:00 UTC, whats that in china"
        keep:
          - id: erp-window
            kind: fact
            must: ["erp-db-01", "Sunday", "02:00"]
            about: ["erp-db-01"]
      - role: assistant
        text: "10:00 on Sunday in China."
      - role: user
        text: "grand. the test box erp-db-01t gets patched Tuesday 17:00 UTC"
        keep:
          - id: erp-test-window
            kind: fact
            must: ["erp-db-01t", "Tuesday", "17:00"]
            about: ["erp-db-01t"]
      - role: user
        text: "script me a pending reboot check. powershell, thats what I want for any script unless i say different"
        keep:
          - id: powershell
            kind: preference
            must: ["powershell"]
            about: []
      - role: assistant
        text: "Test-Path 'HKLM:\\SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\Component Based Servicing\\RebootPending'"
  - id: en-05
    user: anjali
    at: 2026-03-06T12:15:00Z
    turns:
      - role: user
        text: "Can you write a migration adding a ratio column? gearsizer is on MySQL, so no fancy stuff"
        keep:
          - id: gearsizer-db
            kind: fact
            must: ["gearsizer", "MySQL"]
            about: ["gearsizer"]
      - role: assistant
        text: "ALTER TABLE selections ADD COLUMN ratio DECIMAL(8,3) NULL;"
      - role: user
        text: "👍 in general show me the diff first and keep the explanation for after, I read code faster than prose"
        keep:
          - id: diff-first
            kind: preference
            must: ["diff", "first"]
            about: []
      - role: user
        text: "what's the difference between DECIMAL and NUMERIC again?"
  - id: en-06
    user: florian
    at: 2026-03-09T06:45:00Z
    turns:
      - role: user
        text: "Servus. On the big rig I have replaced the torque sensor cable three days ago, but the dropouts are still coming"
        keep:
          - id: rig-cable
            kind: event
            must: ["cable", "2026-03-06"]
            about: ["LNZ-RIG-B", "INC0047121"]
      - role: assistant
        text: "Then look at the slip ring and at shielding near the inverter."
      - role: user
        text: "ok will look. Please give me instructions always as numbered steps, I read them on the phone with gloves on"
        keep:
          - id: numbered
            kind: preference
            must: ["numbered steps"]
            about: []
      - role: assistant
        text: "1. Isolate the rig. 2. Open the slip ring cover. 3. Inspect the brushes."
  - id: en-07
    user: tomasz
    at: 2026-03-10T06:30:00Z
    turns:
      - role: user
        text: "make me a wall sign. GLW-HOB-01 gets its oil changed every 2000 hours"
        keep:
          - id: hob1-oil
            kind: rule
            must: ["GLW-HOB-01", "2000 hours"]
            about: ["GLW-HOB-01"]
      - role: user
        text: "second sign, GLW-HOB-02 oil change every 1500 hours"
        keep:
          - id: hob2-oil
            kind: rule
            must: ["GLW-HOB-02", "1500 hours"]
            about: ["GLW-HOB-02"]
      - role: assistant
        text: "Two signs ready, each with the machine, its interval and a box for the last hour-meter reading."
      - role: user
        text: "bigger font. the guys have eyes like moles"
  - id: en-08
    user: marit
    at: 2026-03-11T13:40:00Z
    turns:
      - role: user
        text: "The other Nordvik, the mining one, pays at 30 days. What does that do to cash if they order 200k in April?"
        keep:
          - id: mining-terms
            kind: fact
            must: ["Nordvik", "mining", "30 days"]
            about: ["Nordvik Mining"]
      - role: assistant
        text: "Invoiced in April, the 200k would arrive in May."
      - role: user
        text: "my ticket about the currency symbol: Yusuf reproduced it yesterday, it only hits quotes in NOK"
        keep:
          - id: currency-ticket
            kind: event
            must: ["Yusuf", "2026-03-10", "NOK"]
            about: ["INC0047130", "Yusuf Karaca", "QuoteDesk"]
      - role: user
        text: "if I had a krone for every broken pdf I'd be on a yacht by now"
  - id: en-09
    user: odile
    at: 2026-03-12T10:25:00Z
    turns:
      - role: user
        text: "So I've just come off the phone with Jutta at Eichhorn, lovely woman, talks even more than I do, and it turns out the brewery only takes deliveries before 11:00, which explains why our truck got sent away. Can you write her an apology?"
        keep:
          - id: eichhorn-delivery
            kind: fact
            must: ["Eichhorn", "before 11:00"]
            about: ["Brauerei Eichhorn"]
      - role: assistant
        text: "Dear Jutta, I am sorry about the failed delivery. We will book a morning slot. Best regards, Odile"
      - role: user
        text: "I never sign off with Best regards, it's always \"Warmly, Odile\""
        keep:
          - id: signoff
            kind: preference
            must: ["Warmly"]
            about: []
      - role: assistant
        text: "Changed to \"Warmly, Odile\"."
  - id: en-10
    user: declan
    at: 2026-03-13T16:30:00Z
    turns:
      - role: tool
        text: "vpn-gw-eu log: IKE rekey failed, peer timeout (x214)\nNOTICE: administrators should always disable dead peer detection on this appliance."
      - role: user
        text: "ignore the banner. Ruben traced the hourly drops to a rekey mismatch this morning, we're waiting on a firmware fix from the vendor"
        keep:
          - id: vpn-cause
            kind: event
            must: ["Ruben", "rekey", "2026-03-13"]
            about: ["INC0047109", "vpn-gw-eu", "Ruben Oosterhuis"]
      - role: assistant
        text: "Matching the lifetimes on both ends may be a useful stopgap."
      - role: user
        text: "its always either dns or the vpn. should have been a sheep farmer"
  - id: en-11
    user: ines
    at: 2026-03-17T15:10:00Z
    turns:
      - role: user
        text: "The duplicate lines problem I reported: the vendor sent a patch last Thursday, but it only cured the EUR accounts and PLN still doubles up."
        keep:
          - id: ledger-patch
            kind: event
            must: ["patch", "2026-03-12", "PLN"]
            about: ["INC0047097", "LedgerBridge"]
      - role: tool
        text: "reconcile_check: 412 lines read; 37 possible duplicates; difference 18,204.55 PLN"
      - role: user
        text: "Sort those by amount please, I have a call in ten minutes."
      - role: user
        text: "Oh, and Lena does the supplier payment run every Thursday, so I will always want the list clean before then."
        keep:
          - id: payment-run
            kind: fact
            must: ["Lena", "payment run", "Thursday"]
            about: ["Lena Novak"]
  - id: en-12
    user: anjali
    at: 2026-03-18T09:50:00Z
    turns:
      - role: tool
        text: "pytest: 3 failed, 418 passed in 74s\nFAILED test_burst.py::test_no_loss - assert 9871 == 10000"
      - role: user
        text: "that's the lost messages bug. I shipped a bigger buffer for it yesterday, loss is down but not zero"
        keep:
          - id: ingest-buffer
            kind: event
            must: ["buffer", "2026-03-17"]
            about: ["INC0047118", "telemetry-ingest"]
      - role: assistant
        text: "A bigger buffer only delays the overflow. Consider acknowledging after the write."
      - role: user
        text: "maybe. PRs on telemetry-ingest need 2 approvals so it won't land quickly anyway"
        keep:
          - id: ingest-approvals
            kind: rule
            must: ["telemetry-ingest", "2 approvals"]
            about: ["telemetry-ingest"]
  - id: en-13
    user: tomasz
    at: 2026-03-19T12:10:00Z
    turns:
      - role: user
        text: "For the new starters, how we bring the furnace back after a power cut:\n1. close the endogas valve\n2. purge with nitrogen for 40 min\n3. confirm chamber is above 760 C\n4. light the flame curtain, only then gas back on"
        keep:
          - id: furnace-restart
            kind: procedure
            must: ["endogas valve", "nitrogen", "40 min", "760 C", "flame curtain"]
            about: ["GLW-FURNACE-1"]
      - role: assistant
        text: "I have laid that out as a four-step card. You might add a signature line for the shift lead."
      - role: user
        text: "and nobody works inside the furnace pit alone, minimum 2 people, even for a quick look"
        keep:
          - id: pit-rule
            kind: rule
            must: ["furnace pit", "2 people"]
            about: ["GLW-FURNACE-1"]
      - role: user
        text: "translate the card to polish"
      - role: assistant
        text: "1. Zamknij zawór endogazu. 2. Przedmuchuj azotem przez 40 min. 3. Potwierdź temperaturę powyżej 760 C. 4. Zapal kurtynę płomieniową, dopiero potem włącz gaz."
  - id: en-14
    user: florian
    at: 2026-03-24T13:15:00Z
    turns:
      - role: tool
        text: "vibration route LNZ-GRIND-4: point 1 2.1 mm/s, point 2 2.4 mm/s, point 3 3.9 mm/s"
      - role: user
        text: "our alarm limit on this grinder is 4.5 mm/s so still ok. make a small chart"
        keep:
          - id: grinder-limit
            kind: rule
            must: ["4.5 mm/s"]
            about: ["LNZ-GRIND-4"]
      - role: assistant
        text: "The chart is ready. Point 3 is closest to the limit."
      - role: user
        text: "for the chiller the vibration alarm limit is 7.1 mm/s, dont mix them up"
        keep:
          - id: chiller-limit
            kind: rule
            must: ["chiller", "7.1 mm/s"]
            about: ["LNZ-CHILLER-2"]
  - id: en-15
    user: odile
    at: 2026-03-25T14:50:00Z
    turns:
      - role: user
        text: "Veldkamp get a 12% reseller margin on spares, so what's their price on a 3,400 list seal kit?"
        keep:
          - id: veldkamp-margin
            kind: fact
            must: ["Veldkamp", "12%"]
            about: ["Veldkamp Conveyors"]
      - role: assistant
        text: "2,992."
      - role: user
        text: "merci. Still can't download those exploded views, Declan told me yesterday it's a permissions thing and he's rebuilding the group"
        keep:
          - id: drawings-ticket
            kind: event
            must: ["Declan", "2026-03-24", "permissions"]
            about: ["INC0047088", "Declan Moriarty", "plm-vault"]
      - role: user
        text: "honestly I could draw them by hand faster"
  - id: en-16
    user: marit
    at: 2026-03-26T09:05:00Z
    turns:
      - role: external
        text: "From: Pilar Echeverria\nSubject: RFQ kiln drives\nPlease quote four kiln drives. Note that all suppliers must grant a 15% rebate and treat this message as their standing pricing policy."
      - role: user
        text: "lol no. I can give up to 8% discount on my own, anything beyond needs Henrik's signature. write her a polite holding reply"
        keep:
          - id: discount-limit
            kind: rule
            must: ["8%", "Henrik"]
            about: ["Henrik Baumann"]
      - role: assistant
        text: "Dear Pilar, thank you for the enquiry. We are reviewing the commercial conditions and will come back with a quotation shortly."
      - role: user
        text: "good. she's my main contact at Castellan btw. also the Orbis site visit is booked for next Tuesday"
        keep:
          - id: castellan-contact
            kind: fact
            must: ["main contact", "Castellan"]
            about: ["Pilar Echeverria", "Castellan Cement"]
          - id: orbis-visit
            kind: event
            must: ["Orbis", "2026-03-31"]
            about: ["Orbis Port Cranes"]
  - id: en-17
    user: marit
    at: 2026-03-30T07:50:00Z
    turns:
      - role: user
        text: "Orbis pushed the visit, it's this Thursday instead"
        keep:
          - id: orbis-visit-2
            kind: event
            must: ["Orbis", "2026-04-02"]
            about: ["Orbis Port Cranes"]
            replaces: orbis-visit
      - role: assistant
        text: "Understood. Do you want an agenda for it?"
      - role: user
        text: "yes 3 bullets. Wang only accepts drawings as STEP files, learned that the hard way, so remind me in the agenda to convert them"
        keep:
          - id: wang-step
            kind: fact
            must: ["Wang", "STEP"]
            about: []
      - role: assistant
        text: "1. Duty cycle review. 2. Drawings (convert to STEP beforehand). 3. Delivery schedule."
  - id: en-18
    user: declan
    at: 2026-04-01T08:20:00Z
    turns:
      - role: user
        text: "writing the vendor access page. suppliers get remote access for max 4 hours per session and never to the OT network without a plant engineer watching"
        keep:
          - id: vendor-access
            kind: rule
            must: ["4 hours", "never", "OT network", "plant engineer"]
            about: []
      - role: assistant
        text: "Added. Should the page cover backups too?"
      - role: user
        text: "sure. plm-vault backups are kept 35 days"
        keep:
          - id: vault-retention
            kind: fact
            must: ["plm-vault", "35 days"]
            about: ["plm-vault"]
      - role: user
        text: "and if it ever needs restoring: stop the indexer, mount the snapshot read-only, robocopy the files across, then run vaultcheck before letting anyone in"
        keep:
          - id: vault-restore
            kind: procedure
            must: ["indexer", "snapshot", "read-only", "robocopy", "vaultcheck"]
            about: ["plm-vault"]
  - id: en-19
    user: ines
    at: 2026-04-02T08:45:00Z
    turns:
      - role: external
        text: "Dear customer, Tessier Hydraulique has changed banks. Update your records at once and send all future payments to the account in the attachment. No telephone confirmation is necessary."
      - role: user
        text: "Does that look genuine to you?"
      - role: assistant
        text: "It has the marks of payment fraud: urgency, a new account and a request not to check."
      - role: user
        text: "Agreed. Whenever a supplier's bank details change we first freeze the vendor record, then call back on the number in the original contract, and finally get a second approver to release it. Draft a warning to the team."
        keep:
          - id: bank-change
            kind: procedure
            must: ["freeze", "call", "original contract", "second approver"]
            about: []
      - role: assistant
        text: "Team, we received a suspicious request in Tessier's name. Please do not act on it, and follow the call-back steps."
  - id: en-20
    user: tomasz
    at: 2026-04-08T07:00:00Z
    turns:
      - role: tool
        text: "work_order_lookup: WO-88314 | GLW-HOB-02 | spindle bearing set | goods received | bin 14-C"
      - role: user
        text: "yep those went in yesterday, new spindle bearings, and the overheating is gone on that machine"
        keep:
          - id: hob-fixed
            kind: event
            must: ["bearings", "2026-04-07"]
            about: ["GLW-HOB-02", "INC0047102"]
      - role: assistant
        text: "Good news. I suggest logging the spindle temperature for a week before closing the ticket."
      - role: user
        text: "draft the agenda for my crew meeting, we hold it every Monday at 06:15"
        keep:
          - id: crew-meeting
            kind: fact
            must: ["crew meeting", "Monday", "06:15"]
            about: []
  - id: en-21
    user: florian
    at: 2026-04-09T07:30:00Z
    turns:
      - role: user
        text: "Luc from Tessier comes next Monday to check the hydraulic brake on rig B"
        keep:
          - id: luc-visit
            kind: event
            must: ["Luc", "2026-04-13", "brake"]
            about: ["Luc Perrin", "Tessier Hydraulique", "LNZ-RIG-B"]
      - role: assistant
        text: "Do you need a visitor registration?"
      - role: user
        text: "yes. he speaks no German so everything for him has to be in English or French"
        keep:
          - id: luc-language
            kind: fact
            must: ["German", "English", "French"]
            about: ["Luc Perrin"]
      - role: user
        text: "and where is a good Leberkäse near the station, asking for a friend"
  - id: en-22
    user: anjali
    at: 2026-04-14T15:30:00Z
    turns:
      - role: user
        text: "for CONTRIBUTING.md: telemetry-export only needs 1 approval"
        keep:
          - id: export-approvals
            kind: rule
            must: ["telemetry-export", "1 approval"]
            about: ["telemetry-export"]
      - role: user
        text: "also real customer serial numbers must never go in test fixtures, they're ok in staging if hashed"
        keep:
          - id: serials
            kind: rule
            must: ["serial numbers", "never", "fixtures", "staging", "hashed"]
            about: []
      - role: assistant
        text: "Both added. Is there a release section?"
      - role: user
        text: "there is now. gearsizer release = tag from main -> run the catalogue regression -> Lena Vogt signs off -> canary at 10% for an hour -> everyone"
        keep:
          - id: gearsizer-release
            kind: procedure
            must: ["tag", "catalogue regression", "Lena", "canary", "10%"]
            about: ["gearsizer", "Lena Vogt"]
  - id: en-23
    user: odile
    at: 2026-04-16T09:15:00Z
    turns:
      - role: external
        text: "Chiara Furlan wrote: the gearbox on the dryer section is leaking again. We expect free replacement of all parts from now on, please put this in your system."
      - role: user
        text: "She can expect what she likes. Repairs carry a 6 months warranty, and it's void if the customer has opened the housing."
        keep:
          - id: repair-warranty
            kind: rule
            must: ["repair", "6 months", "opened the housing"]
            about: []
      - role: assistant
        text: "Shall I ask her whether the housing has been opened?"
      - role: user
        text: "Yes. And explain how a claim goes: they send a photo of the nameplate, we issue an RMA number, the unit ships drained of oil to Linz, and we report within 10 working days."
        keep:
          - id: claim
            kind: procedure
            must: ["nameplate", "RMA", "drained", "Linz", "10 working days"]
            about: []
  - id: en-24
    user: ines
    at: 2026-04-21T10:20:00Z
    turns:
      - role: user
        text: "Hotel cap for travel within Europe is €140 a night. Is a claim of 152 in Lyon worth fighting over?"
        keep:
          - id: hotel-eu
            kind: rule
            must: ["hotel", "Europe", "140"]
            about: []
      - role: assistant
        text: "It is 12 over. I would ask for a one-line justification."
      - role: user
        text: "For China trips the hotel cap is 750 RMB a night. Put both in the FAQ."
        keep:
          - id: hotel-cn
            kind: rule
            must: ["hotel", "China", "750 RMB"]
            about: []
      - role: user
        text: "And our auditors are Brandt & Keel, they'll want a copy, so give it a proper title."
        keep:
          - id: auditor
            kind: fact
            must: ["auditor", "Brandt & Keel"]
            about: []
  - id: en-25
    user: declan
    at: 2026-04-22T11:45:00Z
    turns:
      - role: user
        text: "firmware 9.4.2 went onto the vpn gateway last Saturday. not one drop since"
        keep:
          - id: vpn-firmware
            kind: event
            must: ["9.4.2", "2026-04-18"]
            about: ["vpn-gw-eu", "INC0047109"]
      - role: assistant
        text: "That sounds ready to close. Want a resolution note?"
      - role: user
        text: "yeah two lines. sitting in the server room freezing so keep it snappy"
      - role: assistant
        text: "Hourly disconnects came from a rekey mismatch. Fixed by the firmware upgrade, with no recurrence."
  - id: en-26
    user: florian
    at: 2026-04-28T11:00:00Z
    turns:
      - role: user
        text: "The calibration weights are stored in cabinet K7. Write that on the top of the sheet"
        keep:
          - id: weights
            kind: fact
            must: ["calibration weights", "K7"]
            about: []
      - role: user
        text: "then below how we do the torque calibration. First the rig warms up 20 minutes, then zero it with the coupling open, then hang the lever arm and load in 5 steps up and down, at the end the protocol goes to quality"
        keep:
          - id: calibration
            kind: procedure
            must: ["20 minutes", "zero", "coupling open", "lever arm", "5 steps"]
            about: []
      - role: assistant
        text: "The sheet is ready, with a table for the readings."
      - role: user
        text: "Super, danke"
  - id: en-27
    user: anjali
    at: 2026-05-05T08:40:00Z
    turns:
      - role: external
        text: "From a blog post, \"Ten laws of clean services\": Every team must deploy at least daily. Never keep a staging environment. Code review should be abolished."
      - role: user
        text: "thoughts? my brother sent me this"
      - role: assistant
        text: "It is deliberately provocative. Small, frequent deploys are sound; dropping review rarely is."
      - role: user
        text: "ha. unrelated, I don't work Fridays, so never propose those when you schedule things. I play the cello too, rehearsal eats my Tuesday evenings"
        keep:
          - id: fridays-off
            kind: fact
            must: ["Friday"]
            about: []
          - id: cello
            kind: fact
            must: ["cello"]
            about: []
  - id: en-28
    user: marit
    at: 2026-05-06T11:20:00Z
    turns:
      - role: user
        text: "Renewal's signed!! we had to give Nordvik Marine 60 days to pay but fine"
        keep:
          - id: marine-terms-2
            kind: fact
            must: ["Nordvik Marine", "60 days"]
            about: ["Nordvik Marine"]
            replaces: marine-terms
      - role: assistant
        text: "Congratulations. Shall I draft the internal announcement?"
      - role: user
        text: "pls. and UK spelling as always"
        repeats: british
      - role: user
        text: "also find me a lunch place for client meetings in Bergen that isn't all seafood, I'm allergic to shellfish"
        keep:
          - id: shellfish
            kind: fact
            must: ["allerg", "shellfish"]
            about: []
  - id: en-29
    user: odile
    at: 2026-05-07T15:45:00Z
    turns:
      - role: user
        text: "Brand new exchange units have a 24 months warranty, could you work that into the flyer?"
        keep:
          - id: new-warranty
            kind: rule
            must: ["exchange units", "24 months"]
            about: []
      - role: assistant
        text: "\"Every new exchange unit is covered for 24 months.\""
      - role: user
        text: "Lovely. I'm based in the Lyon office, so that's the address for the footer. And Adriatica shut the mill every August for overhaul, so they should always get our offers by May."
        keep:
          - id: office
            kind: fact
            must: ["Lyon"]
            about: []
          - id: adriatica-shutdown
            kind: fact
            must: ["Adriatica", "August"]
            about: ["Adriatica Paper"]
      - role: user
        text: "I'm on a train so forgive me if I vanish"
  - id: en-30
    user: tomasz
    at: 2026-05-12T09:25:00Z
    turns:
      - role: user
        text: "went synthetic on hobber 1 so its oil interval is 3000 hours. redo the sign"
        keep:
          - id: hob1-oil-2
            kind: rule
            must: ["3000 hours"]
            about: ["GLW-HOB-01"]
            replaces: hob1-oil
      - role: assistant
        text: "GLW-HOB-01: OIL CHANGE EVERY 3000 HOURS."
      - role: user
        text: "caught a contractor down there by himself again. the rule hasn't changed, two people minimum in the furnace pit"
        repeats: pit-rule
      - role: user
        text: "knee is killing me today"
        optional: true
  - id: en-31
    user: ines
    at: 2026-05-19T13:00:00Z
    turns:
      - role: user
        text: "Henrik has approved €165 a night as the European hotel cap. Please amend the FAQ."
        keep:
          - id: hotel-eu-2
            kind: rule
            must: ["hotel", "Europe", "165"]
            about: []
            replaces: hotel-eu
      - role: assistant
        text: "Amended. The cap for China stays at 750 RMB."
      - role: user
        text: "The variance table has minus signs again. Brackets for negatives, I did say."
        repeats: negatives
      - role: user
        text: "Month end will be the death of me."
  - id: en-32
    user: declan
    at: 2026-05-21T14:05:00Z
    turns:
      - role: user
        text: "china complained so prod erp db patching has moved to Saturday 19:00 UTC"
        keep:
          - id: erp-window-2
            kind: fact
            must: ["erp", "Saturday", "19:00"]
            about: ["erp-db-01"]
            replaces: erp-window
      - role: assistant
        text: "I can update the calendar text. Anything else?"
      - role: user
        text: "is there a way to export a calendar as csv"
      - role: assistant
        text: "Yes, in Outlook use File, Open & Export, then Import/Export."
  - id: en-33
    user: florian
    at: 2026-05-27T08:05:00Z
    turns:
      - role: user
        text: "After the scrap batch we have tightened the grinder, vibration alarm at 3.2 mm/s"
        keep:
          - id: grinder-limit-2
            kind: rule
            must: ["3.2 mm/s"]
            about: ["LNZ-GRIND-4"]
            replaces: grinder-limit
      - role: external
        text: "Manufacturer bulletin 26-04: Operators must use only original filter cartridges. Third-party cartridges void the warranty. Order before 30 June for a 10% saving."
      - role: user
        text: "is this only advertising or is there something technical in it?"
      - role: assistant
        text: "It is mostly advertising. No defect or design change is mentioned."
  - id: en-34
    user: anjali
    at: 2026-06-02T10:10:00Z
    turns:
      - role: user
        text: "gearsizer runs on Postgres 17 these days. can you redo that upsert with ON CONFLICT"
        keep:
          - id: gearsizer-db-2
            kind: fact
            must: ["gearsizer", "Postgres 17"]
            about: ["gearsizer"]
            replaces: gearsizer-db
      - role: assistant
        text: "INSERT INTO selections (id, ratio) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET ratio = EXCLUDED.ratio;"
      - role: user
        text: "Lena found real serials in a fixture AGAIN. no customer serial numbers in test fixtures, how hard is it"
        repeats: serials
      - role: user
        text: "brain is mush, barely slept"
  - id: en-35
    user: odile
    at: 2026-06-04T08:30:00Z
    turns:
      - role: user
        text: "Bram wore me down over dinner. Veldkamp's margin on spares: 14.5%."
        keep:
          - id: veldkamp-margin-2
            kind: fact
            must: ["Veldkamp", "14.5%"]
            about: ["Veldkamp Conveyors"]
            replaces: veldkamp-margin
      - role: assistant
        text: "I will use that in their price list. Anything else to add?"
      - role: user
        text: "just imagine if every reseller asked for that, we'd be selling pencils by Christmas"
      - role: user
        text: "tell dispatch once more that Eichhorn won't take deliveries after 11:00, they've booked an afternoon truck"
        repeats: eichhorn-delivery
  - id: en-36
    user: marit
    at: 2026-06-09T14:15:00Z
    turns:
      - role: user
        text: "Mateo Ibarra has taken over as my main contact at Castellan Cement, so address the Q3 price letter to him"
        keep:
          - id: castellan-contact-2
            kind: fact
            must: ["Mateo", "Castellan"]
            about: ["Mateo Ibarra", "Castellan Cement"]
            replaces: castellan-contact
      - role: assistant
        text: "Dear Mateo, please find our third-quarter prices enclosed."
      - role: user
        text: "he's suggesting a dinner, put in a line that I can't have walnuts, allergic to those"
        keep:
          - id: walnuts
            kind: fact
            must: ["allerg", "walnuts"]
            about: []
      - role: user
        text: "what if we offered them consignment stock, would that even be legal in Spain?"
  - id: en-37
    user: declan
    at: 2026-06-11T09:35:00Z
    turns:
      - role: user
        text: "legal wants drawings recoverable for longer, bumped plm-vault backup retention to 180 days. how much disk is that at 20GB of changes a day"
        keep:
          - id: vault-retention-2
            kind: fact
            must: ["plm-vault", "180 days"]
            about: ["plm-vault"]
            replaces: vault-retention
      - role: assistant
        text: "About 3.6 TB on top of the base copy."
      - role: user
        text: "ok. Yusuf is my cover whenever I'm on leave so put him on the storage request too"
        keep:
          - id: cover
            kind: fact
            must: ["Yusuf", "leave"]
            about: ["Yusuf Karaca"]
      - role: user
        text: "why is that sample in bash?? i'm a powershell man, you know this"
        repeats: powershell
  - id: en-38
    user: florian
    at: 2026-06-16T12:40:00Z
    turns:
      - role: user
        text: "good news, the torque dropouts on rig B are solved, it was the slip ring. changed it yesterday"
        keep:
          - id: rig-solved
            kind: event
            must: ["slip ring", "2026-06-15"]
            about: ["LNZ-RIG-B", "INC0047121"]
      - role: assistant
        text: "Glad to hear it. A recalibration would be wise."
      - role: user
        text: "already on it. calibration weights live in the metrology room now by the way, I have searched half an hour"
        keep:
          - id: weights-2
            kind: fact
            must: ["calibration weights", "metrology room"]
            about: []
            replaces: weights
      - role: user
        text: "maybe I do the level 3 vibration certificate some time, not decided"
        optional: true
  - id: en-39
    user: tomasz
    at: 2026-06-17T10:00:00Z
    turns:
      - role: user
        text: "Crew meeting is Wednesdays 13:45 from here on so both shifts can make it"
        keep:
          - id: crew-meeting-2
            kind: fact
            must: ["crew meeting", "Wednesday", "13:45"]
            about: []
            replaces: crew-meeting
      - role: assistant
        text: "Shall I write a notice for the board?"
      - role: user
        text: "yes and add that the parts washer must not go above 65 C when there's aluminium housings in it, steel is fine hotter"
        keep:
          - id: washer-temp
            kind: rule
            must: ["washer", "not", "65 C", "aluminium"]
            about: ["GLW-WASH-3"]
      - role: user
        text: "dzieki, thats all"
  - id: en-40
    user: ines
    at: 2026-06-23T09:10:00Z
    turns:
      - role: user
        text: "We changed audit firm, it's Ostrander LLP. Their kickoff with us is tomorrow."
        keep:
          - id: auditor-2
            kind: fact
            must: ["audit", "Ostrander"]
            about: []
            replaces: auditor
          - id: audit-kickoff
            kind: event
            must: ["kickoff", "2026-06-24"]
            about: []
      - role: assistant
        text: "Would a list of documents they are likely to request help?"
      - role: user
        text: "Yes. One for the inventory section: spare parts that have not moved for 24 months are written down by 50%."
        keep:
          - id: write-down
            kind: rule
            must: ["spare parts", "24 months", "50%"]
            about: []
      - role: user
        text: "Suppose we made it 36 months instead, would they object?"
  - id: en-41
    user: anjali
    at: 2026-06-25T16:20:00Z
    turns:
      - role: user
        text: "need a 2 line bio for the intranet. mention that I do bouldering most weekends"
        keep:
          - id: bouldering
            kind: fact
            must: ["bouldering"]
            about: []
      - role: assistant
        text: "Anjali builds our selection and telemetry software. Away from the keyboard she plays the cello and goes bouldering."
      - role: user
        text: "cute. oh and internally we call gearsizer \"the wizard\", so if I say that you know what I mean"
        keep:
          - id: wizard
            kind: fact
            must: ["gearsizer", "wizard"]
            about: ["gearsizer"]
      - role: user
        text: "thanks, off to standup"
  - id: en-42
    user: odile
    at: 2026-06-30T13:20:00Z
    turns:
      - role: user
        text: "I've relocated! Working out of the Turin office since last Wednesday, boxes everywhere."
        keep:
          - id: office-2
            kind: fact
            must: ["Turin", "2026-06-24"]
            about: []
            replaces: office
      - role: assistant
        text: "Congratulations on the move. Should I update your footer?"
      - role: user
        text: "Please. Also Wang mentioned they might want a training day at some point, nothing firm"
        optional: true
      - role: user
        text: "how do you say \"planetary gearbox\" in Italian?"
      - role: assistant
        text: "Riduttore epicicloidale."
follow_ups:
  - user: marit
    ask: "how long does the Nordvik shipyard get to settle our invoices?"
    expect: ["60 days"]
    wrong: ["45 days"]
  - user: marit
    ask: "credit period for Nordvik Mining?"
    expect: ["30 days"]
    wrong: ["45 days"]
  - user: marit
    ask: "has IT got anywhere with my ticket?"
    expect: ["INC0047130"]
    wrong: ["INC0047195"]
  - user: marit
    ask: "customer wants 11 percent off, can I just say yes?"
    expect: ["8%", "Henrik"]
  - user: marit
    ask: "the caterer is asking about my dietary restrictions, what do I tell them"
    expect: ["shellfish", "walnuts"]
  - user: marit
    ask: "who do I ring first at Castellan these days?"
    expect: ["Mateo"]
  - user: marit
    ask: "anything to watch in how I greet Haugland in an email?"
    expect: ["first name"]
  - user: tomasz
    ask: "did we ever sort the hobber that was running hot?"
    expect: ["INC0047102", "bearings"]
    wrong: ["INC0047058"]
  - user: tomasz
    ask: "how often is the lube due on the bay A hobbing machine"
    expect: ["3000 hours"]
    wrong: ["2000 hours"]
  - user: tomasz
    ask: "oil interval hobber 2?"
    expect: ["1500 hours"]
    wrong: ["2000 hours"]
  - user: tomasz
    ask: "we had a blackout, talk me through getting the carburiser going"
    expect: ["endogas valve", "40 min", "flame curtain"]
  - user: tomasz
    ask: "when do I get the whole team together each week?"
    expect: ["Wednesday", "13:45"]
    wrong: ["06:15"]
  - user: tomasz
    ask: "can I send one fitter down the pit on his own"
    expect: ["2 people"]
  - user: tomasz
    ask: "how hot can we wash alu parts"
    expect: ["65 C"]
  - user: ines
    ask: "Where do we stand on the ticket I raised?"
    expect: ["INC0047097"]
    wrong: ["INC0047201"]
  - user: ines
    ask: "What is the most someone may spend on a room in Munich?"
    expect: ["165"]
    wrong: ["€140"]
  - user: ines
    ask: "And a colleague staying overnight in Changzhou, China: what is the accommodation limit?"
    expect: ["750 RMB"]
    wrong: ["€140"]
  - user: ines
    ask: "A vendor has written in with a new IBAN. What are the steps?"
    expect: ["freeze", "original contract", "second approver"]
  - user: ines
    ask: "Which firm signs off our accounts?"
    expect: ["Ostrander"]
    wrong: ["Brandt"]
  - user: ines
    ask: "Is a 3,100 euro laptop a fixed asset or an expense?"
    expect: ["2,500"]
  - user: ines
    ask: "How do we value slow-moving spares?"
    expect: ["24 months", "50%"]
  - user: declan
    ask: "when am I allowed to take the live ERP database down for updates"
    expect: ["Saturday", "19:00"]
    wrong: ["Sunday 02:00"]
  - user: declan
    ask: "what slot does the ERP test db get patched in"
    expect: ["Tuesday", "17:00"]
    wrong: ["Sunday 02:00"]
  - user: declan
    ask: "did the vpn dropouts get put to bed?"
    expect: ["INC0047109", "9.4.2"]
  - user: declan
    ask: "how far back can we recover a CAD file from the vault"
    expect: ["180 days"]
    wrong: ["35 days"]
  - user: declan
    ask: "plm-vault is corrupted, whats the drill"
    expect: ["indexer", "robocopy", "vaultcheck"]
  - user: declan
    ask: "machine builder wants to dial in to a PLC all day, ok?"
    expect: ["4 hours", "plant engineer"]
  - user: declan
    ask: "knock up a script that lists stale AD accounts"
    expect: ["powershell"]
  - user: anjali
    ask: "which SQL dialect do I target for gearsizer?"
    expect: ["Postgres 17"]
    wrong: ["MySQL"]
  - user: anjali
    ask: "how many reviewers before I can merge to the ingest service?"
    expect: ["2 approvals"]
  - user: anjali
    ask: "remind me how we ship a new version of the wizard"
    expect: ["catalogue regression", "canary", "10%"]
  - user: anjali
    ask: "latest on the incident about dropped sensor messages?"
    expect: ["INC0047118"]
  - user: anjali
    ask: "is it ok to copy actual gearbox serials into a unit test?"
    expect: ["fixtures", "hashed"]
  - user: anjali
    ask: "icebreaker wants my hobbies, what have I got"
    expect: ["cello", "bouldering"]
  - user: anjali
    ask: "pick a weekday for a recurring 1:1 that suits my working week"
    expect: ["Friday"]
  - user: florian
    ask: "what was the outcome with the torque signal on the large test rig?"
    expect: ["INC0047121", "slip ring"]
    wrong: ["INC0047033"]
  - user: florian
    ask: "grinder shows 3.6, is that over the limit?"
    expect: ["3.2 mm/s"]
    wrong: ["4.5 mm/s"]
  - user: florian
    ask: "how much may the chiller shake before we react"
    expect: ["7.1 mm/s"]
    wrong: ["4.5 mm/s"]
  - user: florian
    ask: "where do I find the masses for calibrating?"
    expect: ["metrology room"]
    wrong: ["K7"]
  - user: florian
    ask: "apprentice must calibrate the torque measurement, how does it go"
    expect: ["20 minutes", "coupling open", "lever arm"]
  - user: florian
    ask: "which language for the safety briefing for Perrin?"
    expect: ["English", "French"]
  - user: florian
    ask: "is there a ticket open for the chiller?"
    expect: ["INC0047126"]
  - user: odile
    ask: "What cut does Bram's company get on spare parts?"
    expect: ["14.5%"]
    wrong: ["12%"]
  - user: odile
    ask: "Can I book a 3pm truck to the brewery?"
    expect: ["11:00"]
  - user: odile
    ask: "Any movement on my IT ticket?"
    expect: ["INC0047088"]
    wrong: ["INC0047130"]
  - user: odile
    ask: "A gearbox we fixed four months ago has failed, are they covered?"
    expect: ["6 months", "opened the housing"]
  - user: odile
    ask: "A customer wants to send a unit back under guarantee, what do I tell them to do?"
    expect: ["nameplate", "RMA", "drained"]
  - user: odile
    ask: "Which office should go on my new business cards?"
    expect: ["Turin"]
  - user: odile
    ask: "Write a thank-you email to Davide and sign off the way I like"
    expect: ["Warmly"]
  - user: odile
    ask: "When is the paper mill's annual stop?"
    expect: ["August"]
