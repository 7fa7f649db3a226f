package dev.coppice.console.admin;

import dev.coppice.access.Accounts;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Table;
import dev.coppice.resource.PolicyService;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;

/** The Share dialog of a project, a dataset, a table or a view. */
@Controller
@RequestMapping("/share")
class ShareController {
    private static final String EVERYONE = "*";

    private final PolicyService policies;
    private final Accounts accounts;

    ShareController(PolicyService policies, Accounts accounts) {
        this.policies = policies;
        this.accounts = accounts;
    }

    @GetMapping
    String show(Visitor visitor, @RequestParam String resource, Model model) {
        ResourceId id = DottedNames.parse(resource);
        model.addAttribute("resource", id);
        model.addAttribute("policy", policies.get(visitor.user(), id));
        model.addAttribute(
                "roles",
                Arrays.stream(Role.values()).filter(role -> role.appliesTo(id)).toList());
        model.addAttribute("accountsOn", accounts.enabled());
        model.addAttribute("isDataset", id instanceof DatasetId);
        model.addAttribute(
                "columns",
                id instanceof TableId table
                        ? restrictable(visitor.access().snapshot().table(table))
                        : List.of());
        return "dialogs/share";
    }

    @PostMapping("/grant")
    String grant(
            Visitor visitor,
            @RequestParam String resource,
            @RequestParam String name,
            @RequestParam Role role,
            Model model) {
        Grant grant = name.strip().equals(EVERYONE)
                ? new Grant(role, Grant.EVERYONE)
                : Grant.parse(role, "user:" + name.strip());
        return change(visitor, resource, policy -> policy.granting(grant), model);
    }

    @PostMapping("/authorize")
    String authorize(Visitor visitor, @RequestParam String resource, @RequestParam String view, Model model) {
        if (!(DottedNames.parse(view.strip()) instanceof TableId id)) {
            throw CoppiceException.invalid("Name the view in full, as project.dataset.view.");
        }
        return change(visitor, resource, policy -> policy.granting(Grant.toView(id)), model);
    }

    @PostMapping("/revoke")
    String revoke(
            Visitor visitor,
            @RequestParam String resource,
            @RequestParam String member,
            @RequestParam Role role,
            Model model) {
        return change(visitor, resource, policy -> policy.revoking(new Grant(role, member)::equals), model);
    }

    @PostMapping("/restrict")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void restrict(Visitor visitor, @RequestParam String resource, HttpServletRequest request) {
        Set<String> columns = Set.copyOf(List.of(request.getParameterMap().getOrDefault("column", new String[0])));
        policies.change(visitor.user(), DottedNames.parse(resource), policy -> policy.withRestrictedColumns(columns));
    }

    private String change(Visitor visitor, String resource, UnaryOperator<Policy> change, Model model) {
        policies.change(visitor.user(), DottedNames.parse(resource), change);
        return show(visitor, resource, model);
    }

    private static List<String> restrictable(Table table) {
        return table.definition() instanceof Definition.View
                ? List.of()
                : table.schema().columns().stream().map(Column::name).toList();
    }
}
