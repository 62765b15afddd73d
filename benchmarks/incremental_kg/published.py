"""The paper's figures."""

# Its rows "TransE", "TransE+", "TransE++ unseen entities" and "TransE++ all".
BEFORE, TAUGHT, UNSEEN, ALL = "before", "+ taught", "++ new entities", "++ all"

# Tables 2 to 4: MRR, MR, Hits@10, Hits@3, Hits@1. Table 2 is on all of YAGO3-10.
RANKS = {
    "yago3-10-quarter": {
        BEFORE: (0.343, 1704.5, 0.564, 0.402, 0.226),
        TAUGHT: (0.896, 2.0, 0.988, 0.960, 0.828),
        UNSEEN: (0.788, 9.5, 0.928, 0.849, 0.707),
        ALL: (0.796, 16.5, 0.941, 0.887, 0.697),
    },
    "fb15k-237": {
        BEFORE: (0.280, 233.2, 0.466, 0.318, 0.184),
        TAUGHT: (0.489, 125.0, 0.622, 0.528, 0.413),
        UNSEEN: (0.745, 10.1, 0.831, 0.805, 0.682),
        ALL: (0.453, 243.8, 0.576, 0.487, 0.382),
    },
    "squad": {
        BEFORE: (0.015, 42327.9, 0.029, 0.018, 0.007),
        TAUGHT: (0.560, 62.5, 0.911, 0.866, 0.246),
        UNSEEN: (0.894, 1.8, 0.983, 0.957, 0.845),
        ALL: (0.562, 62.0, 0.912, 0.866, 0.250),
    },
}

# Tables 1 and 5, on 57,355 statements: entities, relations, facts.
STATEMENTS = 57_355
EXTRACTORS = {"LM": (6778, 5174, 12_251), "OpenIE": (87_498, 14_118, 59_636)}
SECONDS = {"LM": 20 * 3600, "OpenIE": 2 * 3600 + 10 * 60 + 27}
OVERLAP = {
    "GT": (11_666, 6901, 14_885),
    "LM": (6778, 5174, 12_251),
    "Missed GT": (9593, 4907, 11_330),
    "New LM": (4077, 2682, 7470),
    "Intersection": (4161, 3085, 5878),
}
