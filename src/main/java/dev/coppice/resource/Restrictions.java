package dev.coppice.resource;

import dev.coppice.catalog.commit.Draft;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.session.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Carries column restrictions to wherever a table's rows are copied, whether by a job or by SQL. */
public final class Restrictions {
    private Restrictions() {}

    /** Call it in the commit that writes the copy, which keeps any restrictions of its own. */
    public static void inherit(Draft draft, Session session, List<Table> originals, TableId copy) {
        Set<String> restricted = new HashSet<>(draft.snapshot().policy(copy).restrictedColumns());
        Schema schema = draft.snapshot().table(copy).schema();
        for (Table original : originals) {
            original.pastRestrictions().stream()
                    .filter(name -> schema.column(name).filter(Column::isTagged).isEmpty())
                    .forEach(restricted::add);
            if (original.isDeleted()) {
                continue;
            }
            // It may have been restricted, renamed or dropped since the job read it.
            restricted.addAll(session.snapshot().policy(original.id()).restrictedColumns());
            restricted.addAll(draft.snapshot().policy(original.id()).restrictedColumns());
            // A tag that did not come along, as from a second source, leaves a restriction in its place.
            Stream.concat(Stream.of(original), draft.snapshot().findTable(original.id()).stream())
                    .flatMap(table -> table.schema().tagged().stream())
                    .filter(name -> schema.column(name).filter(Column::isTagged).isEmpty())
                    .forEach(restricted::add);
        }

        restricted.removeIf(name -> schema.column(name).isEmpty());
        draft.updatePolicy(copy, policy -> policy.withRestrictedColumns(restricted));
    }
}
