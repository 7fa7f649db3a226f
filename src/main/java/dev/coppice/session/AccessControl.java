package dev.coppice.session;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.access.Need;
import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import java.util.List;
import java.util.function.Supplier;

/**
 * Checks a session's rights, and remembers those that its statement relies on. The statement commits, and its rows can
 * be read, only while the user still has them.
 */
public final class AccessControl {
    private final Supplier<User> user;
    private final Committer committer;
    private final Needs needs;

    AccessControl(Supplier<User> user, Committer committer, Needs needs) {
        this.user = user;
        this.committer = committer;
        this.needs = needs;
    }

    Access access() {
        return new Access(user.get(), committer.grants());
    }

    void authorize(Permission permission, ResourceId resource) {
        access().check(permission, resource);
        needs.add(new Need.Permit(permission, resource));
    }

    public void authorizeColumns(Table table, List<Column> columns) {
        Need need = Need.Columns.of(table, columns, committer.snapshot());
        need.check(access());
        needs.add(need);
    }

    /** For whatever takes a table without naming columns: a copy, an export. A deleted one comes authorized. */
    public void authorizeWhole(Table table) {
        if (!table.isDeleted()) {
            authorize(Permission.TABLES_GET_DATA, table.id());
            authorizeColumns(table, table.schema().columns());
        }
    }

    /** Whether the user has the permission. If so, the statement relies on it. */
    public boolean relyOn(Permission permission, ResourceId resource) {
        boolean allowed = access().allows(permission, resource);
        if (allowed) {
            needs.add(new Need.Permit(permission, resource));
        }
        return allowed;
    }

    /** The same for how a table's rows lie. */
    public boolean relyOn(Arrangement arrangement, Table table) {
        List<Need> needed = arrangement.needs(table, committer.snapshot());
        boolean allowed = relyOn(Permission.TABLES_GET_DATA, table.id())
                && needed.stream().allMatch(access()::allows);
        if (allowed) {
            needed.forEach(needs::add);
        }
        return allowed;
    }

    /** For a right that the caller has checked. */
    public void relyOn(Need need) {
        needs.add(need);
    }

    /** Checks the statement's rights afresh, as a commit does, before an effect outside the catalog. */
    public void reauthorize() {
        needs.checkForCommit(access());
    }

    /** What it takes to read the rows that the statement has just given. */
    public List<Need> takeReads() {
        return needs.takeForResult();
    }

    /** Checks that the user may still read all that earlier statements did. */
    void checkEarlierReads() {
        needs.checkCarried(access());
    }

    void nextStatement() {
        needs.nextStatement(committer.isOpen());
    }
}
