-- What the console keeps for each user: editor tabs, saved queries and stars, each as a JSON document.
CREATE TABLE personal_item (
    kind VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    user_name VARCHAR NOT NULL,
    document VARCHAR NOT NULL,
    PRIMARY KEY (kind, id, user_name)
);
CREATE INDEX personal_item_by_user ON personal_item (user_name, kind);
