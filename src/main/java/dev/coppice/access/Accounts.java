package dev.coppice.access;

import com.google.common.base.Suppliers;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.workspace.PersonalItems;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.factory.PasswordEncoderFactories;
import org.springframework.security.crypto.password.PasswordEncoder;

/** Keeps the accounts of the people who can sign in. While there are none, whoever reaches the server is {@link User#ADMIN}. */
public final class Accounts {
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9._@+-]{0,127}");
    private static final int MIN_PASSWORD_LENGTH = 8;
    private static final int MAX_PASSWORD_BYTES = 72; // all that bcrypt reads

    private final Database database;
    private final AccountRow.Repository rows;
    private final Catalog catalog;
    private final SignInThrottle throttle;
    private final Consumer<User> afterRemoval;
    private final PasswordEncoder encoder = PasswordEncoderFactories.createDelegatingPasswordEncoder();
    private final Supplier<String> decoyHash =
            Suppliers.memoize(() -> hash(UUID.randomUUID().toString()));
    private final Map<String, Account> accounts = new ConcurrentHashMap<>();

    public Accounts(Database database, Catalog catalog, Clock clock, Consumer<User> afterRemoval) {
        this.database = database;
        this.rows = database.repository(AccountRow.Repository.class);
        this.catalog = catalog;
        this.throttle = new SignInThrottle(clock);
        this.afterRemoval = afterRemoval;
        rows.findAll().forEach(row -> accounts.put(row.name(), row.toAccount()));
    }

    public boolean enabled() {
        return !accounts.isEmpty();
    }

    public Optional<Account> find(String name) {
        return Optional.ofNullable(accounts.get(Names.fold(name)));
    }

    /** The user as their account is now, for work that outlasts a request. */
    public User current(User user) {
        return !enabled()
                ? user
                : find(user.name())
                        .map(Account::user)
                        .filter(user::is)
                        .orElseThrow(() -> new CoppiceException(
                                Reason.ACCESS_DENIED, "Access Denied: The user " + user.name() + " has been removed."));
    }

    public List<User> list(User actor) {
        checkAdmin(actor);
        return accounts.values().stream()
                .map(Account::user)
                .sorted(Comparator.comparing(User::name))
                .toList();
    }

    public User get(User actor, String name) {
        checkAdmin(actor);
        return get(name).user();
    }

    /** The names that a policy grants roles to, but that no account has. None while accounts are off. */
    public List<String> unknownIn(Policy policy) {
        return policy.grants().stream()
                .flatMap(grant -> grant.user().stream())
                .filter(this::isUnknown)
                .distinct()
                .toList();
    }

    public List<UnclaimedGrant> unclaimedGrants(User actor) {
        checkAdmin(actor);
        return catalog.snapshot().policies().entrySet().stream()
                .flatMap(entry -> entry.getValue().grants().stream()
                        .flatMap(grant -> grant.user().filter(this::isUnknown).stream()
                                .map(name -> new UnclaimedGrant(name, grant.role(), entry.getKey()))))
                .sorted(Comparator.comparing(UnclaimedGrant::name)
                        .thenComparing(grant -> grant.resource().toString()))
                .toList();
    }

    private boolean isUnknown(String name) {
        return enabled() && find(name).isEmpty();
    }

    /** For start-up: makes the account named admin, or gives it this password again if it was lost. */
    public synchronized void ensureAdmin(String password) {
        String name = User.ADMIN.name();
        Optional<Account> old = find(name);
        if (old.filter(account -> account.admin() && matches(password, account.passwordHash()))
                .isEmpty()) {
            // The first account takes over what was done while there were none.
            Account account = old.map(found -> found.with(hash(password), true))
                    .orElseGet(() -> new Account(enabled() ? newUser(name, true) : User.ADMIN, hash(password)));
            save(User.ADMIN, account, true, "Set the password of admin from the server's settings");
        }
    }

    /** For start-up: makes the account named admin, if it is missing or no admin. Nobody knows a new one's password. */
    public synchronized void ensureAdmin() {
        Optional<Account> old = find(User.ADMIN.name());
        if (old.isEmpty()) {
            ensureAdmin(UUID.randomUUID().toString());
        } else if (!old.get().admin()) {
            save(
                    User.ADMIN,
                    old.get().with(old.get().passwordHash(), true),
                    true,
                    "Made admin an admin from the server's settings");
        }
    }

    /** Whom the server acts as: the account named admin, or else another admin. */
    public User anyAdmin() {
        return Stream.concat(find(User.ADMIN.name()).stream(), accounts.values().stream())
                .filter(Account::admin)
                .map(Account::user)
                .findFirst()
                .orElse(User.ADMIN);
    }

    /** An unknown name takes as long as a wrong password, and gets the same answer. */
    public Optional<Account> signIn(String name, String password) {
        String folded = Names.fold(name.strip());
        if (!NAME.matcher(folded).matches()) {
            return Optional.empty();
        }
        throttle.admit(folded);
        Optional<Account> account = find(folded);
        if (!matches(password, account.map(Account::passwordHash).orElseGet(decoyHash))) {
            return Optional.empty();
        }
        throttle.forgive(folded);
        return account;
    }

    public synchronized void create(User actor, String name, String password, boolean admin) {
        checkAdmin(actor);
        String folded = Names.fold(name.strip());
        if (!enabled()) {
            throw CoppiceException.invalid(
                    "Accounts are off. Start the server with COPPICE_ADMIN_PASSWORD set to turn them on.");
        }
        if (!NAME.matcher(folded).matches()) {
            throw CoppiceException.invalid(
                    "A user name, such as an email address, has up to 128 letters, digits and . _ @ + -");
        }
        if (accounts.containsKey(folded)) {
            throw new CoppiceException(Reason.DUPLICATE, "Already Exists: User " + folded);
        }
        throttle.forgive(folded);
        save(
                actor,
                new Account(newUser(folded, admin), hash(password)),
                false,
                "Added " + (admin ? "the admin " : "the user ") + folded);
    }

    /** What is null stays as it is. A new password signs that user out everywhere and ends their API tokens. */
    public synchronized void update(User actor, String name, @Nullable String password, @Nullable Boolean makeAdmin) {
        checkAdmin(actor);
        Account account = get(name);
        boolean admin = Objects.requireNonNullElse(makeAdmin, account.admin());
        if (!admin) {
            checkNotLastAdmin(account);
        }
        save(
                actor,
                account.with(password == null ? account.passwordHash() : hash(password), admin),
                password != null,
                "Saved " + account.name() + (admin ? " as an admin" : " as an ordinary user")
                        + (password == null ? "" : ", with a new password, which ended their API tokens"));
    }

    public synchronized void changeOwnPassword(User user, String current, String password) {
        Account account = signIn(user.name(), current)
                .orElseThrow(() -> CoppiceException.invalid("The current password is wrong"));
        save(user, account.with(hash(password), account.admin()), false, "Changed their password");
    }

    /** Its tokens, grants and saved items go with it. A dataset that it alone owned passes to the admin who removes it. */
    public synchronized void remove(User actor, String name) {
        checkAdmin(actor);
        Account account = get(name);
        checkNotLastAdmin(account);
        User heir = actor.is(account.user())
                ? list(actor).stream()
                        .filter(user -> user.admin() && !user.is(actor))
                        .findFirst()
                        .orElseThrow()
                : actor;
        // First, so that no commit of theirs can follow this one.
        accounts.remove(account.name());
        try {
            catalog.commit(draft -> {
                draft.actAs(actor);
                draft.updateAllPolicies((resource, policy) -> without(account.user(), heir, resource, policy));
                draft.snapshot()
                        .projects()
                        .forEach(project -> draft.dropDataset(account.user().anonymousDataset(project.id()), true));
                draft.audit(actor, "Removed the user " + account.name(), () -> {
                    rows.deleteById(account.name());
                    PersonalItems.forget(database, account.name());
                });
            });
        } catch (RuntimeException e) {
            accounts.put(account.name(), account);
            throw e;
        }
        afterRemoval.accept(account.user());
    }

    private Policy without(User leaver, User heir, ResourceId resource, Policy policy) {
        Policy left = policy.revoking(grant -> grant.user().equals(Optional.of(leaver.name())));
        // A grant may name someone who has no account yet, or a group.
        Policy usable = left.revoking(grant -> grant.isInert()
                || grant.user().filter(name -> find(name).isEmpty()).isPresent());
        return resource instanceof DatasetId && !left.equals(policy) && !Sharing.hasOwner(usable)
                ? left.granting(Grant.toUser(Role.DATA_OWNER, heir.name()))
                : left;
    }

    private static User newUser(String name, boolean admin) {
        return new User(name, admin, name + "/" + UUID.randomUUID());
    }

    private Account get(String name) {
        return find(name).orElseThrow(() -> new CoppiceException(Reason.NOT_FOUND, "Not found: User " + name));
    }

    private void checkAdmin(User actor) {
        new Access(current(actor), catalog.snapshot()).checkAdmin("manage users");
    }

    private void checkNotLastAdmin(Account account) {
        if (account.admin() && accounts.values().stream().filter(Account::admin).count() == 1) {
            throw CoppiceException.invalid(account.name() + " is the last admin. Make another user an admin first.");
        }
    }

    private void save(User actor, Account account, boolean endsTokens, String action) {
        catalog.commit(draft -> draft.audit(actor, action, () -> {
            if (enabled() && !accounts.containsKey(account.name())) {
                // A request that was still under way may have left something of an earlier account of this name.
                PersonalItems.forget(database, account.name());
            }
            rows.upsert(AccountRow.of(account));
            if (endsTokens) {
                database.repository(TokenRow.Repository.class).deleteByUserName(account.name());
            }
        }));
        accounts.put(account.name(), account);
    }

    private String hash(String password) {
        if (password.length() < MIN_PASSWORD_LENGTH || isTooLong(password)) {
            throw CoppiceException.invalid("A password needs at least " + MIN_PASSWORD_LENGTH
                    + " characters, and at most " + MAX_PASSWORD_BYTES + " bytes");
        }
        return Objects.requireNonNull(encoder.encode(password));
    }

    private boolean matches(String password, String hash) {
        return !isTooLong(password) && encoder.matches(password, hash);
    }

    private static boolean isTooLong(String password) {
        return password.getBytes(StandardCharsets.UTF_8).length > MAX_PASSWORD_BYTES;
    }
}
