package dev.coppice.console.admin;

import dev.coppice.access.Accounts;
import dev.coppice.access.Sharing;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Table;
import dev.coppice.resource.PolicyService;
import java.util.List;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.servlet.ModelAndView;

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
        Policy policy = policies.get(visitor.user(), id);
        model.addAttribute("policy", policy);
        model.addAttribute("unknown", accounts.unknownIn(policy));
        model.addAttribute(
                "roles",
                Role.PREDEFINED.stream().filter(role -> role.appliesTo(id)).toList());
        model.addAttribute("accountsOn", accounts.enabled());
        model.addAttribute("isDataset", id instanceof DatasetId);
        model.addAttribute("columns", restrictable(visitor, id));
        model.addAttribute(
                "tagged",
                id instanceof TableId table
                        ? visitor.access().snapshot().table(table).schema().tagged()
                        : List.of());
        return "dialogs/share";
    }

    @PostMapping("/grant")
    ModelAndView grant(
            Visitor visitor,
            @RequestParam String resource,
            @RequestParam String name,
            @RequestParam Role role,
            Model model) {
        Grant grant = name.strip().equals(EVERYONE)
                ? new Grant(role, Grant.EVERYONE)
                : Grant.parse(role, (name.contains(":") ? "" : "user:") + name.strip());
        return change(
                visitor,
                resource,
                policy -> policy.granting(
                        List.of(grant), DottedNames.parse(resource).projectId()),
                model);
    }

    @PostMapping("/authorize")
    ModelAndView authorize(Visitor visitor, @RequestParam String resource, @RequestParam String view, Model model) {
        if (!(DottedNames.parse(view.strip()) instanceof TableId id)) {
            throw CoppiceException.invalid("Name the view in full, as project.dataset.view.");
        }
        return change(visitor, resource, policy -> policy.granting(Grant.toView(id)), model);
    }

    @PostMapping("/revoke")
    ModelAndView revoke(
            Visitor visitor,
            @RequestParam String resource,
            @RequestParam String member,
            @RequestParam Role role,
            @RequestParam(defaultValue = "") String condition,
            Model model) {
        return change(
                visitor,
                resource,
                policy -> policy.revoking(grant -> grant.role().equals(role)
                        && grant.member().equals(member)
                        && grant.expression().equals(condition)),
                model);
    }

    @GetMapping("/restrict")
    @ResponseBody
    List<String> restricted(Visitor visitor, @RequestParam String resource) {
        ResourceId id = DottedNames.parse(resource);
        Policy policy = policies.get(visitor.user(), id);
        return restrictable(visitor, id).stream().filter(policy::restricts).toList();
    }

    /** One column at a time, so that a dialog left open undoes nothing. It answers with all that are restricted now. */
    @PostMapping("/restrict")
    @ResponseBody
    List<String> restrict(
            Visitor visitor,
            @RequestParam String resource,
            @RequestParam String column,
            @RequestParam boolean restricted) {
        policies.change(visitor.user(), DottedNames.parse(resource), policy -> policy.restricting(column, restricted));
        return restricted(visitor, resource);
    }

    private ModelAndView change(Visitor visitor, String resource, UnaryOperator<Policy> change, Model model) {
        ResourceId id = DottedNames.parse(resource);
        policies.change(visitor.user(), id, change);
        return policies.accessOf(visitor.user()).allows(Sharing.permissionFor(id), id)
                ? new ModelAndView(show(visitor, resource, model))
                : new ModelAndView(Notice.of("Revoked the role. You can no longer share " + id + ".")
                        .reloading("/"));
    }

    private static List<String> restrictable(Visitor visitor, ResourceId resource) {
        if (!(resource instanceof TableId id)) {
            return List.of();
        }
        Table table = visitor.access().snapshot().table(id);
        return table.definition() instanceof Definition.View
                ? List.of()
                : table.schema().columns().stream().map(Column::name).toList();
    }
}
