"""The forty built-in puzzles, easiest first, as text diagrams separated by blank lines.

A model drew the boards, and a search chose many of the queues and each solution.

In a diagram, `#` is a filled cell, and letters are the solution's pieces, drawn as if no line were cleared.
To its right are the puzzle's name (line 1), its queue and goal (line 2), and its description (the rest).
The name is the key under which a player's progress is stored, so it must not change.
"""

FIRST_STEPS_PUZZLES = """
####......  Under the ledge
#.........  O lines2
#.........  A tuck: soft drop beside the ledge, and then slide under it.
#oo#######
#oo#######

..........  Slide and plug
###..oo###  IO lines1
#iiiioo###  Tuck first, while the way in is still open.

.....i....  A foot in the door
####ji####  JI lines3
####ji####  Turn the piece before you lower it, and then tuck its foot.
###jji####

..........  Two make a box
####llll##  LL perfect
####llll##  A perfect clear leaves nothing behind. Two Ls make a rectangle.

####......  The first spin
###ttt####  T tspin1
####t###.#  Lower the T upright, its back to the open side. Then turn it in.

......####  The classic double
####ttt###  T tspin2
#####t####  The same turn from the other side, and both rows go.

....oo....  Raise a roof
....oo....  OT tspin1
#####ttt##  A T-spin needs three corners filled. Put a roof over the slot.
#.####t###

###..t.###  Keep it going
###jttt###  JLT combo3
###jjjl###  A combo: each piece clears a line. Hold changes the order.
####lll###

..........  Screw it in
####ss####  S lines2
###ss#####  Other pieces spin too. Lower the S upright, and turn it again.

#####zzjjj  Down the stairs
######zzss  JSZ perfect
#######ssj  The J has to go in last, so hold it.
"""

TURNING_PUZZLES = """
..........  The hook
####j#####  J lines2
####jjj###  Stand the J in the hole, and a turn will lay it down.

###..#####  Round the corner
##lll#####  L lines2
##l#######  Lower the L on its long side, and turn it under the roof.

######....  Against the wall
#####zz###  Z lines2
######zz##  With a wall in the way, tuck under it first. Then turn twice.

####.###.#  Lie down
###iiii###  I lines1
####.###.#  An upright I can turn flat inside the stack.

zz........  Save the T
.zz.......  TZ tspin2
##ttt#####  The slot isn’t ready. Hold the T until it has a roof.
###t######

..........  Wall and roof
...zz.....  ZT tspin2
#tttzz####  One piece can fill the row and roof the slot at once.
##t#######

.........l  Lift the lid
#######lll  TL tspin2
####..####  A slot is buried here. Clear the row that covers it.
###ttt####
####t#####

##........  The triple
#.........  T tspin3
#t########  Tuck the T flat under the overhang. A turn kicks it two rows down.
#tt#######
#t########

.........i  Two wide
.........i  OZI combo3
.......zzi  In a narrow well, think of what each piece leaves for the next.
########zz
########oo
########oo
#########i

.....i....  Nose first
####ti####  IT lines3
###tti####  If a piece would shut the door, hold it and let the next go first.
####ti####
"""

BUILDING_PUZZLES = """
##........  The long way down
#.........  L lines3
#l########  The kick of the T-spin triple works for an L as well.
#l########
#ll#######

####......  Snake in the wall
###.......  S lines3
###s######  An S takes that kick too, from flat under the overhang.
###ss#####
####s#####

##........  Buried treasure
#.........  I tetris
#i########  A covered well is not always lost. Slide the I in, and turn it.
#i########
#i########
#i########

.......zz.  Build the overhang
........zz  TZ tspin3
#######t##  A triple needs an overhang, with one free row beneath it.
######tt##
#######t##

##jjjs####  Three in a cave
#llljss###  SLJ lines2
#l....s###  Fill the corners under the ledges before the middle.

####loo###  Tidy the cellar
##llloo###  IOL perfect
##iiii####  Perfect clears often need tucks and spins. Start at the bottom.

.......z..  Four wide
######zz..  SLZT combo4
######sttt  Keep three blocks in a well four wide, and each piece can clear.
######ssll
######zstl
#########l

.......i..  From the ground up
.......i..  STI tspin2
...ss..i..  Find the notch, and then build a wall on one side, a roof on the other.
##ssttti##
#####t####

#####zzll#  The opener’s end
######zzl#  JSZL perfect
#######ss#  The usual perfect-clear opener leaves this. One piece is spare.
######ssl#

###..#....  Two for one
##ttt#####  TT spins2
##t#######  Kick the first T down as for a triple. It leaves a slot for the second.
##tt######
##tt######
"""

MASTERY_PUZZLES = """
###..#....  The cross
##ttt#####  TT spins2
##t#######  The first T goes into the cross, and the second takes what is left.
#ttt######
##t#######

..##......  Double, then triple
...#......  TT lines5
##t#######  The DT cannon. The first T has to go through the triple’s slot.
#tt#######
#ttt######
##t#######
##t#######

.ss.......  A triple from scratch
ss........  STI tspin3
##tiiii###  Finish the top row of the slot, and build its overhang.
##tt######
##t#######

....t.ss..  Downstacking
#####sslll  JLTS combo4
######jjj#  Each clear has to uncover the next gap.
#######lj#
###tt#####
####t#####

###oottt##  Split pieces
###lllt###  ZLTO perfect
###lzz####  A cleared row lets a piece fill cells that were far apart.
###oozz###

######iiii  The square
######jjjt  TJIOZ perfect
######oott  Four pieces fill it, and one is spare. Clear a row on the way.
######oojt

l..zz.s...  An opener
ltttzzssoo  ILSTOZJ tspin2
lltiiiisoo  Build the TKI: a flat I, an upright L at the wall, a Z for the roof.

....z.....  Six in a row
...zz.....  TSJIOZ combo6
###zjjj###  Plan the whole queue before the first piece.
###iiii###
###oosj###
###ooss###
####ttt###
#####ts###

.z........  Eight in a row
zz........  JLTSOZIS combo8
iiii######  Most placements that clear now leave nothing for the piece after.
zsst######
sstt######
oost######
ooss######
jjjl######
#lll######
##js######

#lllttt###  The last word
#siiii####  TOSIZL perfect
#ssoozz###  Six pieces, none to spare, and one has to spin.
#lsootzz##
"""

CHAPTERS = (
    ("First steps", FIRST_STEPS_PUZZLES),
    ("Turning", TURNING_PUZZLES),
    ("Building", BUILDING_PUZZLES),
    ("Mastery", MASTERY_PUZZLES),
)
