package dev.coppice.sql.plan;

import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What one pass has made of each shared plan, so that it goes through each once, however many steps read it. */
public final class SharedPlans {
    private final Map<Long, Rel> changed = new HashMap<>();

    /** The same reader, of the changed plan. The change must keep the columns that are read. */
    public Rel.Shared change(Rel.Shared reader, UnaryOperator<Rel> change) {
        Rel plan = changed.get(reader.id());
        if (plan == null) {
            plan = change.apply(reader.plan());
            put(reader.id(), plan);
        }
        return new Rel.Shared(reader.id(), plan, reader.assignments());
    }

    public void put(long id, Rel plan) {
        changed.put(id, plan);
    }
}
