package dev.coppice.metadata;

import com.google.common.collect.Sets;
import dev.coppice.common.Names;
import dev.coppice.common.id.ProjectId;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says who may do what with one resource.
 *
 * @param restrictedColumns the folded names of a table's columns that only a fine-grained reader may read
 */
public record Policy(List<Grant> grants, Set<String> restrictedColumns) {
    public static final Policy NONE = new Policy(List.of(), Set.of());

    public Policy {
        grants = grants.stream()
                .distinct()
                .sorted(Comparator.comparing(Grant::member).thenComparing(Grant::role))
                .toList();
        restrictedColumns = restrictedColumns.stream().map(Names::fold).collect(Collectors.toUnmodifiableSet());
    }

    public boolean restricts(String column) {
        return restrictedColumns.contains(Names.fold(column));
    }

    public Policy withGrants(List<Grant> changed) {
        return new Policy(changed, restrictedColumns);
    }

    public Policy withRestrictedColumns(Set<String> changed) {
        return new Policy(grants, changed);
    }

    public Policy restricting(String column, boolean restricted) {
        Set<String> one = Set.of(Names.fold(column));
        return withRestrictedColumns(
                restricted ? Sets.union(restrictedColumns, one) : Sets.difference(restrictedColumns, one));
    }

    public Policy granting(Grant grant) {
        return granting(List.of(grant));
    }

    public Policy granting(List<Grant> more) {
        return withGrants(Stream.concat(grants.stream(), more.stream()).toList());
    }

    /** Leaves out what it holds already under another spelling. */
    public Policy granting(List<Grant> more, ProjectId project) {
        return granting(
                more.stream().filter(grant -> !isAmong(grants, grant, project)).toList());
    }

    /** However it spells them. */
    public Policy revoking(List<Grant> named, ProjectId project) {
        return revoking(held -> isAmong(named, held, project));
    }

    private static boolean isAmong(List<Grant> grants, Grant grant, ProjectId project) {
        return grants.stream().anyMatch(other -> other.isSameAs(grant, project));
    }

    public Policy revoking(Predicate<Grant> which) {
        return withGrants(grants.stream().filter(which.negate()).toList());
    }
}
