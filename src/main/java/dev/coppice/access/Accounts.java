package dev.coppice.access;

import com.google.common.base.Suppliers;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Database;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Names;
import dev.coppice.model.Reason;
import dev.coppice.model.User;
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
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.factory.PasswordEncoderFactories;
import org.springframework.security.crypto.password.PasswordEncoder;

/** The people who can sign in. While there are none, whoever reaches the server is {@link User#ADMIN}. */
public final class Accounts {
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9._@+-]{0,127}");
    private static final int MIN_PASSWORD_LENGTH = 8;
    private static final int MAX_PASSWORD_BYTES = 72; // all that bcrypt reads

    private final Database database;
    private final Catalog catalog;
    private final SignInThrottle throttle;
    private final Consumer<String> afterRemoval;
    private final PasswordEncoder encoder = PasswordEncoderFactories.createDelegatingPasswordEncoder();
    private final Supplier<String> decoyHash =
            Suppliers.memoize(() -> hash(UUID.randomUUID().toString()));
    private final Map<String, Account> accounts = new ConcurrentHashMap<>();

    public Accounts(Database database, Catalog catalog, Clock clock, Consumer<String> afterRemoval) {
        this.database = database;
        this.catalog = catalog;
        this.throttle = new SignInThrottle(clock);
        this.afterRemoval = afterRemoval;
        database.sql().sql("SELECT name, password_hash, admin FROM account").query(row -> {
            accounts.put(row.getString(1), new Account(row.getString(1), row.getString(2), row.getBoolean(3)));
        });
    }

    public boolean enabled() {
        return !accounts.isEmpty();
    }

    public Optional<Account> find(String name) {
        return Optional.ofNullable(accounts.get(Names.fold(name)));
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

    /** For start-up: makes the account named admin, or gives it this password again if it was lost. */
    public synchronized void ensureAdmin(String password) {
        String name = User.ADMIN.name();
        if (find(name)
                .filter(account -> account.admin() && matches(password, account.passwordHash()))
                .isEmpty()) {
            save(
                    User.ADMIN,
                    new Account(name, hash(password), true),
                    "Set the password of admin from the server's settings");
        }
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
        // A kill, or a job that was still running, may have left something of an earlier account of this name.
        afterRemoval.accept(folded);
        save(
                actor,
                new Account(folded, hash(password), admin),
                "Added " + (admin ? "the admin " : "the user ") + folded);
    }

    /** A new password, unless it is null, signs that user out everywhere. */
    public synchronized void update(User actor, String name, @Nullable String password, boolean admin) {
        checkAdmin(actor);
        Account account = get(name);
        if (!admin) {
            checkNotLastAdmin(account);
        }
        save(
                actor,
                new Account(account.name(), password == null ? account.passwordHash() : hash(password), admin),
                "Saved " + account.name() + (admin ? " as an admin" : " as an ordinary user")
                        + (password == null ? "" : ", with a new password"));
    }

    public synchronized void changeOwnPassword(User user, String current, String password) {
        Account account = signIn(user.name(), current)
                .orElseThrow(() -> CoppiceException.invalid("The current password is wrong"));
        save(user, new Account(account.name(), hash(password), account.admin()), "Changed their password");
    }

    /** Its tokens and grants go with it, so that a later account of that name starts with nothing. */
    public synchronized void remove(User actor, String name) {
        checkAdmin(actor);
        Account account = get(name);
        checkNotLastAdmin(account);
        catalog.commit(draft -> {
            draft.snapshot()
                    .policies()
                    .keySet()
                    .forEach(resource -> draft.updatePolicy(
                            resource,
                            policy -> policy.revoking(grant -> grant.user().equals(Optional.of(account.name())))));
            draft.audit(actor, "Removed the user " + account.name());
        });
        database.transactDurably(sql -> sql.sql("DELETE FROM account WHERE name = ?")
                .param(account.name())
                .update());
        accounts.remove(account.name());
        afterRemoval.accept(account.name());
    }

    private Account get(String name) {
        return find(name).orElseThrow(() -> new CoppiceException(Reason.NOT_FOUND, "Not found: User " + name));
    }

    private void checkAdmin(User actor) {
        new Access(actor, catalog.snapshot()).checkAdmin("manage users");
    }

    private void checkNotLastAdmin(Account account) {
        if (account.admin() && accounts.values().stream().filter(Account::admin).count() == 1) {
            throw CoppiceException.invalid(account.name() + " is the last admin. Make another user an admin first.");
        }
    }

    private void save(User actor, Account account, String action) {
        database.transactDurably(sql -> sql.sql("MERGE INTO account VALUES (?, ?, ?)")
                .params(account.name(), account.passwordHash(), account.admin())
                .update());
        accounts.put(account.name(), account);
        catalog.commit(draft -> draft.audit(actor, action));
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
