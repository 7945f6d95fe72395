# The recipe of the workflow `base`. docs/base.md says how it was chosen.
encoder: sentence-transformers/LaBSE  # unless the variable `encoder` names another
layers: [5, 6, 7, 8, 9, 10]
depth: 12  # the layers are for an encoder this deep

words:  # of each language, at most
  unchanged: 30000
  misspelt: 1500
  enciphered: 1000
cache_gb: 11  # if the features of so many words would need more, fewer are taken
subtype_share: 0.25  # of the languages must mark a subtype for it to be learned
temperatures: {tags: 1.35, heads: 1.25, relations: 1.35}  # unless `base_tuning` is given

tagger:
  epochs: 2
  min_steps: 120
  config:
    components.pgn_tagger.model.language_width: 1
    components.pgn_tagger.model.hidden: 128
    components.pgn_tagger.model.tok2vec.word_dropout: 0.1

parser:
  epochs: 3
  min_steps: 240
  config:
    components.biaffine_parser.model.arc_width: 256
    components.biaffine_parser.model.label_width: 64
    components.biaffine_parser.model.pos_width: 64
    components.biaffine_parser.model.signed: true
    components.biaffine_parser.model.tag_dropout: 0.5
    components.biaffine_parser.model.dropout: 0.2
    components.biaffine_parser.model.tok2vec.word_dropout: 0.1
    components.biaffine_parser.model.encoder:
      "@architectures": spacy_xling.SelfAttentionEncoder.v1
      width: 256
      depth: 3
      heads: 8
      hidden: 512
      max_distance: 10
      dropout: 0.1
      signed: true

# What data=download fetches.
ud_release: r2.16
download:
  UD_Arabic-PUD: [ar_pud-ud-test.conllu]
  UD_Armenian-ArmTDP: [hy_armtdp-ud-dev.conllu, hy_armtdp-ud-test.conllu]
  UD_Chinese-GSD: [zh_gsd-ud-dev.conllu, zh_gsd-ud-test.conllu]
  UD_Croatian-SET: [hr_set-ud-dev.conllu, hr_set-ud-test.conllu]
  UD_Danish-DDT: [da_ddt-ud-dev.conllu, da_ddt-ud-test.conllu]
  UD_Dutch-Alpino: [nl_alpino-ud-dev.conllu, nl_alpino-ud-test.conllu]
  UD_English-EWT: [en_ewt-ud-dev.conllu, en_ewt-ud-test.conllu, en_ewt-ud-train.conllu]
  UD_Finnish-TDT: [fi_tdt-ud-dev.conllu, fi_tdt-ud-test.conllu]
  UD_French-GSD: [fr_gsd-ud-dev.conllu, fr_gsd-ud-test.conllu]
  UD_Greek-GUD: [el_gud-ud-test.conllu, el_gud-ud-train.conllu]
  UD_Hebrew-IAHLTknesset: [he_iahltknesset-ud-dev.conllu, he_iahltknesset-ud-test.conllu]
  UD_Hebrew-IAHLTwiki: [he_iahltwiki-ud-dev.conllu, he_iahltwiki-ud-test.conllu]
  UD_Hindi-PUD: [hi_pud-ud-test.conllu]
  UD_Icelandic-Modern: [is_modern-ud-dev.conllu, is_modern-ud-test.conllu]
  UD_Indonesian-GSD: [id_gsd-ud-dev.conllu, id_gsd-ud-test.conllu]
  UD_Irish-IDT: [ga_idt-ud-dev.conllu, ga_idt-ud-test.conllu]
  UD_Italian-MarkIT: [it_markit-ud-dev.conllu, it_markit-ud-test.conllu, it_markit-ud-train.conllu]
  UD_Japanese-GSD: [ja_gsd-ud-dev.conllu, ja_gsd-ud-test.conllu]
  UD_Korean-GSD: [ko_gsd-ud-dev.conllu, ko_gsd-ud-test.conllu]
  UD_Korean-Kaist: [ko_kaist-ud-dev.conllu, ko_kaist-ud-test.conllu]
  UD_Latvian-LVTB: [lv_lvtb-ud-dev.conllu]
  UD_Lithuanian-ALKSNIS: [lt_alksnis-ud-dev.conllu, lt_alksnis-ud-test.conllu]
  UD_Maltese-MUDT: [mt_mudt-ud-dev.conllu, mt_mudt-ud-test.conllu, mt_mudt-ud-train.conllu]
  UD_North_Sami-Giella: [sme_giella-ud-test.conllu, sme_giella-ud-train.conllu]
  UD_Norwegian-Nynorsk: [no_nynorsk-ud-dev.conllu, no_nynorsk-ud-test.conllu]
  UD_Persian-PerDT: [fa_perdt-ud-dev.conllu, fa_perdt-ud-test.conllu]
  UD_Portuguese-Bosque: [pt_bosque-ud-dev.conllu, pt_bosque-ud-test.conllu]
  UD_Romanian-RRT: [ro_rrt-ud-dev.conllu, ro_rrt-ud-test.conllu]
  UD_Russian-GSD: [ru_gsd-ud-dev.conllu, ru_gsd-ud-test.conllu]
  UD_Scottish_Gaelic-ARCOSG: [gd_arcosg-ud-dev.conllu, gd_arcosg-ud-test.conllu]
  UD_Slovak-SNK: [sk_snk-ud-dev.conllu, sk_snk-ud-test.conllu]
  UD_Spanish-GSD: [es_gsd-ud-dev.conllu, es_gsd-ud-test.conllu]
  UD_Swedish-Talbanken: [sv_talbanken-ud-dev.conllu, sv_talbanken-ud-test.conllu]
  UD_Turkish-BOUN: [tr_boun-ud-dev.conllu, tr_boun-ud-test.conllu]
  UD_Turkish-Kenet: [tr_kenet-ud-dev.conllu, tr_kenet-ud-test.conllu]
  UD_Ukrainian-ParlaMint: [uk_parlamint-ud-dev.conllu, uk_parlamint-ud-test.conllu]
  UD_Vietnamese-VTB: [vi_vtb-ud-dev.conllu, vi_vtb-ud-test.conllu, vi_vtb-ud-train.conllu]
  UD_Wolof-WTB: [wo_wtb-ud-dev.conllu, wo_wtb-ud-test.conllu, wo_wtb-ud-train.conllu]
