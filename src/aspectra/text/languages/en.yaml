contrasts: but however although though whereas except while whilst unfortunately
conjunctions: and or plus so nor
subjects: i we he she they it you there
auxiliaries: >-
  is are was were am has have had do does did can could will would should must may might seems seemed
  isn aren wasn weren hasn haven hadn doesn didn don couldn wouldn shouldn won cannot
  isnt arent wasnt werent doesnt didnt dont cant wont couldnt wouldnt
determiners: the a an my our your their his her its this these those each every any some another
prepositions: >-
  of in on at to for from with without by about into onto over under after before between through during near
  than as like around across against off out up down within per via upon behind above below along toward towards
  despite until till since
negations: not no never t nothing none nobody neither hardly barely nowhere
degrees: very really too extremely quite pretty fairly rather super incredibly more most less so absolutely totally
others: >-
  be been being having s m re ve ll d n ca wo me us him them mine ours yours myself ourselves yourself itself themselves
  that which who whom whose what when where why how if because unless whether then also just only even still yet
  again always ever often sometimes usually already here now once all both either other others such same own
  much many few several lot lots bit enough almost something anything everything someone anyone everyone
  one ones two three four five etc im ive else well back away maybe perhaps actually definitely probably
  please yes oh ok thing things
nothing: >-
  none nothing no nil na nan n_a nope null nada not_applicable not_any not_much not_really nothing_much nothing_really
  none_really nothing_at_all none_at_all none_so_far nothing_so_far none_yet nothing_yet no_complaints no_complaint
  no_cons no_pros no_issues no_issue no_problems no_problem no_comment no_comments no_negatives no_downsides
  nothing_to_say nothing_to_mention nothing_to_report nothing_to_add nothing_to_complain nothing_as_such
  nothing_bad nothing_negative nothing_in_particular nothing_specific nothing_major no_major_cons
  t_think_of_any t_think_of_anything cant_think_of_any cannot_think_of_any none_that_i nothing_that_i
  nothing_i_can none_i_can t_have_any_cons no_such_cons not_many_cons not_any_cons
  nothing_i_can_think none_i_can_think nothing_that_i_can_think none_that_i_can_think nothing_comes_to_mind
  nothing_to_dislike nothing_to_fault nothing_wrong no_dislikes no_downside no_drawbacks
titles: mr mrs ms dr st prof messrs rev fr sgt capt lt mt vs approx appx incl excl esp eg ie viz cf ps pps
abbreviations: >-
  ave rd blvd hwy jr sr inc ltd co corp bros dept govt min mins hr hrs sec secs yr yrs mo wk oz lb lbs ft sq mm cm
  km kg pcs qty avg est ext ref acct appt apt tel nr vol pp fig ver rs jan feb mar apr jun jul aug sep sept oct nov
  dec mon tue tues thu thur thurs fri phd calif
exceptions: apart aside besides other_than
hedges: just only maybe perhaps possibly other unless
links: get gets got ever seem
asides: >-
  found noticed encountered experienced faced seen observed arisen occurred happened reported far whatsoever come came
  mind
