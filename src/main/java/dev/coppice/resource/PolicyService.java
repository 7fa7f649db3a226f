package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Sharing;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import java.util.List;
import java.util.function.UnaryOperator;

/** Shows and changes grants and restricted columns, for those who may. */
public final class PolicyService {
    private final Sessions sessions;
    private final Catalog catalog;

    public PolicyService(Sessions sessions) {
        this.sessions = sessions;
        this.catalog = sessions.catalog();
    }

    /** For a page to decide which of its buttons to show. */
    public Access accessOf(User user) {
        return new Access(sessions.accounts().current(user), catalog.snapshot());
    }

    public Policy get(User user, ResourceId resource) {
        Access access = accessOf(user);
        access.check(Sharing.permissionFor(resource), resource);
        if (!access.snapshot().exists(resource)) {
            throw CoppiceException.notFound(resource);
        }
        return access.snapshot().policy(resource);
    }

    /** Those of BigQuery's permissions that the user has on the resource. Nobody has any on one that does not exist. */
    public List<String> held(User user, ResourceId resource, List<String> permissions) {
        if (permissions.stream().anyMatch(id -> id.contains("*"))) {
            throw CoppiceException.invalid("A permission cannot have a wildcard");
        }
        Access access = accessOf(user);
        return permissions.stream()
                .distinct()
                .filter(id -> access.snapshot().exists(resource)
                        && Permission.covering(id)
                                .filter(permission -> access.allows(permission, resource))
                                .isPresent())
                .toList();
    }

    public void change(Session session, ResourceId resource, UnaryOperator<Policy> change) {
        Definitions.prepare(session, resource);
        session.commit(draft -> Sharing.change(draft, session.user(), resource, change));
    }

    public Policy change(User user, ResourceId resource, UnaryOperator<Policy> change) {
        try (Session session = Definitions.open(sessions, user, resource)) {
            change(session, resource, change);
            return session.snapshot().policy(resource);
        }
    }

    /** As {@link Catalog#audit} finds them. */
    public List<AuditEntry> audit(User user, String text, long offset, int count) {
        checkAuditor(user);
        return catalog.audit(text, offset, count);
    }

    public long auditSize(User user, String text) {
        checkAuditor(user);
        return catalog.auditSize(text);
    }

    private void checkAuditor(User user) {
        accessOf(user).checkAdmin("read the audit list");
    }
}
