package dev.coppice.access;

import com.google.common.hash.Hashing;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.metadata.User;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Issues and checks the bearer tokens of BigQuery's clients. Each is 256 random bits, so a plain hash of it is safe to store. */
public final class ApiTokens {
    private static final String BEARER = "Bearer ";
    private static final int MAX_PER_USER = 100;

    private final TokenRow.Repository rows;
    private final Catalog catalog;
    private final Accounts accounts;
    private final Clock clock;
    private final SecureRandom random = new SecureRandom();

    /** The admin's token from the settings, by its hash. It is never stored, so it ends with its setting. */
    private final Map<String, User> configured = new ConcurrentHashMap<>();

    public record Token(String id, String label, Instant created) {}

    public ApiTokens(Database database, Catalog catalog, Accounts accounts, Clock clock) {
        this.rows = database.repository(TokenRow.Repository.class);
        this.catalog = catalog;
        this.accounts = accounts;
        this.clock = clock;
    }

    /** For start-up: lets this secret stand for the account named admin, which turns accounts on. */
    public void configureForAdmin(String secret) {
        if (!secret.matches("\\p{Graph}{16,1024}")) {
            throw CoppiceException.invalid(
                    "COPPICE_ADMIN_TOKEN needs 16 to 1024 ASCII letters, digits or signs, and no spaces");
        }
        accounts.ensureAdmin();
        configured.put(hash(secret), accounts.anyAdmin());
    }

    /** Returns the secret, which cannot be shown again. */
    public String create(User user, String label) {
        if (accounts.find(user.name()).isEmpty()) {
            throw CoppiceException.invalid("Accounts are off, so clients need no token: any text will do.");
        }
        if (label.isBlank() || label.length() > 100 || list(user).size() >= MAX_PER_USER) {
            throw CoppiceException.invalid(
                    "A token needs a name of up to 100 characters, and a user can have " + MAX_PER_USER + " tokens");
        }
        byte[] bits = new byte[32];
        random.nextBytes(bits);
        String secret = "cop_" + HexFormat.of().formatHex(bits);
        TokenRow row =
                new TokenRow(hash(secret), UUID.randomUUID().toString(), user.name(), label.strip(), clock.instant());
        catalog.commit(draft ->
                draft.audit(accounts.current(user), "Created the API token " + row.label(), () -> rows.insert(row)));
        return secret;
    }

    public List<Token> list(User user) {
        return rows.findByUserNameOrderByCreated(user.name()).stream()
                .map(ApiTokens::describe)
                .toList();
    }

    public Token get(User user, String id) {
        return describe(rowOf(user, id));
    }

    public void revoke(User user, String id) {
        TokenRow row = rowOf(user, id);
        catalog.commit(
                draft -> draft.audit(user, "Revoked the API token " + row.label(), () -> rows.deleteById(row.hash())));
    }

    /** Whom a request with this Authorization header stands for. With accounts off, any is the admin's. */
    public Optional<User> bearerOf(@Nullable String header) {
        if (!accounts.enabled()) {
            return Optional.of(User.ADMIN);
        }
        return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? userOf(header.substring(BEARER.length()).strip())
                : Optional.empty();
    }

    public static CoppiceException missing() {
        return new CoppiceException(
                Reason.UNAUTHENTICATED, "Request is missing a valid credential. Send an API token as a bearer token.");
    }

    public Optional<User> userOf(String secret) {
        String hash = hash(secret);
        User admin = configured.get(hash);
        if (admin != null) {
            return accounts.find(admin.name()).map(Account::user).filter(admin::is);
        }
        return rows.findById(hash)
                .map(TokenRow::userName)
                .flatMap(accounts::find)
                .map(Account::user);
    }

    private TokenRow rowOf(User user, String id) {
        return rows.findByUserNameOrderByCreated(user.name()).stream()
                .filter(each -> each.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new CoppiceException(
                        Reason.NOT_FOUND, "Not found: You have no such token. It may be revoked already."));
    }

    private static Token describe(TokenRow row) {
        return new Token(row.id(), row.label(), row.created());
    }

    private static String hash(String secret) {
        return Hashing.sha256().hashString(secret, StandardCharsets.UTF_8).toString();
    }
}
