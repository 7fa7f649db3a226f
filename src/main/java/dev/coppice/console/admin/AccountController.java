package dev.coppice.console.admin;

import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.console.Consent;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.User;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Signing in, and a user's own password and API tokens. Spring Security takes the sign-in form itself. */
@Controller
class AccountController {
    /** A new password ends the session. */
    static final Notice PASSWORD_CHANGED = Notice.SILENT.reloading("/signin?changed");

    private final Accounts accounts;
    private final ApiTokens tokens;

    AccountController(Accounts accounts, ApiTokens tokens) {
        this.accounts = accounts;
        this.tokens = tokens;
    }

    @GetMapping("/signin")
    String signIn(@AuthenticationPrincipal @Nullable Object principal, Model model) {
        model.addAttribute("signedIn", principal instanceof User user ? user : null);
        return accounts.enabled() ? "signin" : "redirect:/";
    }

    @GetMapping("/account")
    String show(Visitor visitor, Model model) {
        model.addAttribute("tokens", tokens.list(visitor.user()));
        return "pages/account";
    }

    @GetMapping("/account/password")
    String passwordForm() {
        return "dialogs/change-password";
    }

    @PostMapping("/account/password")
    Notice changePassword(Visitor visitor, @RequestParam String current, @RequestParam String password) {
        accounts.changeOwnPassword(visitor.user(), current, password);
        return PASSWORD_CHANGED;
    }

    @GetMapping("/account/tokens/new")
    String tokenForm() {
        return "dialogs/create-token";
    }

    @PostMapping("/account/tokens")
    String createToken(Visitor visitor, @RequestParam String label, Consent consent, Model model) {
        // A second try, after an answer that was lost, would leave a working token that nobody knows of.
        if (tokens.list(visitor.user()).stream().anyMatch(token -> token.label().equals(label.strip()))) {
            consent.require(
                    label,
                    "You have a token named " + label.strip()
                            + " already. This creates another, and the older one works until you revoke it.");
        }
        model.addAttribute("secret", tokens.create(visitor.user(), label));
        return "dialogs/show-token";
    }

    @GetMapping("/account/tokens/{id}/revoke")
    String confirmRevoke(Visitor visitor, @PathVariable String id, Model model) {
        model.addAttribute("token", tokens.get(visitor.user(), id));
        return "dialogs/revoke-token";
    }

    @PostMapping("/account/tokens/{id}/revoke")
    Notice revokeToken(Visitor visitor, @PathVariable String id) {
        tokens.revoke(visitor.user(), id);
        return Notice.of("Revoked the token");
    }
}
