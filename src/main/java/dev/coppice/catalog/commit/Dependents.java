package dev.coppice.catalog.commit;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.KeyConstraint;
import dev.coppice.metadata.KeyConstraints;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the policies and the foreign keys that name a table in step with its changes. */
record Dependents(Draft draft) {

    void forgetGrants(Table table) {
        draft.setPolicy(table.id(), Policy.NONE);
        withdrawAuthorizations(table);
    }

    /** An owner authorized the view's text, not its name, or whoever may edit the view could read everything. */
    void withdrawAuthorizations(Table view) {
        if (view.definition() instanceof Definition.View) {
            Grant authorization = Grant.toView(view.id());
            draft.snapshot()
                    .policies
                    .forEach((id, policy) -> draft.setPolicy(id, policy.revoking(authorization::equals)));
        }
    }

    void followPrimaryKey(Table old, @Nullable Table changed) {
        if (KeyConstraints.changesPrimary(old, changed)) {
            for (Table table : draft.snapshot().allTables().toList()) {
                List<KeyConstraint> keys =
                        KeyConstraints.following(table.options().keys(), old, changed);
                if (!keys.equals(table.options().keys())) {
                    draft.setKeys(table, keys);
                }
            }
        }
    }

    void followRenamedColumns(Table old, Table changed) {
        Policy policy = draft.snapshot().policy(old.id());
        Set<Integer> restricted = policy.restrictedColumns().stream()
                .flatMap(name -> old.schema().column(name).stream())
                .map(Column::id)
                .collect(Collectors.toSet());
        draft.setPolicy(
                old.id(),
                policy.withRestrictedColumns(changed.schema().columns().stream()
                        .filter(column -> restricted.contains(column.id()) || policy.restricts(column.name()))
                        .map(Column::name)
                        .collect(Collectors.toSet())));
    }
}
