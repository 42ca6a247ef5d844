# The users who own records, from the owners API.
source: hubspot
record: owner
type: user
recognise:
  all: [email, userId, archived]
  any: [teams, firstName, createdAt, updatedAt]
  marks: [userIdIncludingInactive]
  called: [owners]
  signs: 3
id: id
known_by_name: true
name: [[firstName, lastName], [email], [id]]
created: [createdAt]
changed: [updatedAt]
shown:
  email: identifier
kept:
  id: text
  firstName: text
  lastName: text
  userId: text
  userIdIncludingInactive: text
  type: text
  teams: text
  archived: boolean
  createdAt: time
  updatedAt: time
