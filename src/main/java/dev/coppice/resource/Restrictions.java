package dev.coppice.resource;

import dev.coppice.catalog.commit.Draft;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.session.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Carries column restrictions to wherever a table's rows are copied, whether by a job or by SQL. */
public final class Restrictions {
    private Restrictions() {}

    /** Call it in the commit that writes the copy, which keeps any restrictions of its own. */
    public static void inherit(Draft draft, Session session, List<Table> originals, TableId copy) {
        Set<String> restricted = new HashSet<>(draft.snapshot().policy(copy).restrictedColumns());
        for (Table original : originals) {
            // It may have been restricted, renamed or dropped since the job read it.
            restricted.addAll(session.snapshot().policy(original.id()).restrictedColumns());
            restricted.addAll(draft.snapshot().policy(original.id()).restrictedColumns());
        }
        Schema schema = draft.snapshot().table(copy).schema();
        restricted.removeIf(name -> schema.column(name).isEmpty());
        draft.updatePolicy(copy, policy -> policy.withRestrictedColumns(restricted));
    }
}
