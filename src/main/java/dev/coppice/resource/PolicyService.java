package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Accounts;
import dev.coppice.access.Sharing;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.User;
import java.util.List;
import java.util.function.UnaryOperator;

/** Grants and restricted columns, for those who may change them. */
public final class PolicyService {
    private final Catalog catalog;
    private final Accounts accounts;

    public PolicyService(Catalog catalog, Accounts accounts) {
        this.catalog = catalog;
        this.accounts = accounts;
    }

    /** For a page to decide which of its buttons to show. */
    public Access accessOf(User user) {
        return new Access(accounts.current(user), catalog.snapshot());
    }

    public Policy get(User user, ResourceId resource) {
        Access access = accessOf(user);
        access.check(Sharing.permissionFor(resource), resource);
        if (!access.snapshot().exists(resource)) {
            throw CoppiceException.notFound(resource);
        }
        return access.snapshot().policy(resource);
    }

    public Policy change(User user, ResourceId resource, UnaryOperator<Policy> change) {
        return catalog.commit(draft -> Sharing.change(draft, accounts.current(user), resource, change))
                .policy(resource);
    }

    /** Newest first. */
    public List<AuditEntry> audit(User user, int count) {
        accessOf(user).checkAdmin("read the audit list");
        return catalog.latestAudit(count);
    }
}
