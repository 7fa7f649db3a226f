package dev.coppice.access;

import dev.coppice.catalog.store.Inserts;
import dev.coppice.metadata.User;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("ACCOUNT")
record AccountRow(@Id String name, String passwordHash, boolean admin, String identity) {
    interface Repository extends ListCrudRepository<AccountRow, String>, Inserts<AccountRow> {}

    static AccountRow of(Account account) {
        return new AccountRow(
                account.name(),
                account.passwordHash(),
                account.admin(),
                account.user().identity());
    }

    Account toAccount() {
        return new Account(new User(name, admin, identity), passwordHash);
    }
}
