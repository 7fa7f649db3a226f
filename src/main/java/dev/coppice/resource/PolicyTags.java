package dev.coppice.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.session.Session;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Decides who may set or remove the policy tag of a column that has rows: whoever may restrict it. */
public final class PolicyTags {
    private PolicyTags() {}

    public static void checkChange(Session session, Table old, Table changed) {
        if (old.schema().columns().stream().anyMatch(column -> isRetagged(old, column, changed))) {
            session.authorize(Permission.TABLES_SET_POLICY, old.id());
        }
    }

    static void checkSuitsKind(Table table) {
        if (table.definition() instanceof Definition.View
                && !table.schema().tagged().isEmpty()) {
            throw CoppiceException.invalid(
                    "A view's columns cannot have policy tags. Tag those of the tables that it reads.");
        }
    }

    /** A stored column's values go with it. An external one's stay in the files, where another column could read them. */
    private static boolean isRetagged(Table old, Column column, Table changed) {
        if (old.definition().hasFiles()) {
            return changed.schema().has(column.id())
                    && differ(column, changed.schema().column(column.id()));
        }
        Optional<Column> same = changed.schema().column(column.name());
        boolean moved = same.isEmpty() || same.get().id() != column.id();
        return (moved && column.isTagged()) || (same.isPresent() && differ(column, same.get()));
    }

    /** New fields come after the old ones. */
    private static boolean differ(Column old, Column changed) {
        List<Column> fields = changed.fields();
        return !old.policyTags().equals(changed.policyTags())
                || IntStream.range(0, old.fields().size())
                        .anyMatch(i -> i < fields.size()
                                ? differ(old.fields().get(i), fields.get(i))
                                : old.fields().get(i).isTagged());
    }
}
