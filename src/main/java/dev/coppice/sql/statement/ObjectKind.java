package dev.coppice.sql.statement;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;

/** Tells apart the kinds of thing that DDL names, so that none is dropped or replaced as another. */
public enum ObjectKind {
    SCHEMA,
    TABLE,
    EXTERNAL_TABLE,
    SNAPSHOT_TABLE,
    VIEW,
    FUNCTION,
    AGGREGATE_FUNCTION,
    TABLE_FUNCTION,
    PROCEDURE;

    public static ObjectKind of(Table table) {
        if (table.definition() instanceof Definition.View) {
            return VIEW;
        }
        if (table.definition() instanceof Definition.External) {
            return EXTERNAL_TABLE;
        }
        return table.definition() instanceof Definition.Snapshot ? SNAPSHOT_TABLE : TABLE;
    }

    public static ObjectKind of(Routine routine) {
        return switch (routine.kind()) {
            case SCALAR_FUNCTION -> FUNCTION;
            case AGGREGATE_FUNCTION -> AGGREGATE_FUNCTION;
            case TABLE_VALUED_FUNCTION -> TABLE_FUNCTION;
            case PROCEDURE -> PROCEDURE;
        };
    }

    /** Its keywords. */
    public String sql() {
        return name().replace('_', ' ');
    }

    /** The kind that it is one of: an external table is a TABLE too, and an aggregate function a FUNCTION. */
    ObjectKind general() {
        return this == EXTERNAL_TABLE ? TABLE : this == AGGREGATE_FUNCTION ? FUNCTION : this;
    }

    /** Refuses a statement that calls something by the wrong kind. */
    public void checkIs(ObjectKind actual, ResourceId id) {
        if (this != actual.general()) {
            checkIsExactly(actual, id);
        }
    }

    public void checkIsExactly(ObjectKind actual, ResourceId id) {
        if (this != actual) {
            throw CoppiceException.invalid(
                    id + " is not allowed for this operation because it has type " + actual.sql() + ", not " + sql());
        }
    }
}
