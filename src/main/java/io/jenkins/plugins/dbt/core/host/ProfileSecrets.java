package io.jenkins.plugins.dbt.core.host;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.YamlNodes;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Finds the secrets that are written out in a profiles.yml. */
public final class ProfileSecrets {
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(.*[_.-])?(pass|pwd|password|passphrase|secret|token|key|apikey|key_id|authorization|connection_string)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern IN_ADDRESS =
            Pattern.compile("://[^/:@\\s]*:([^@\\s]+)@|(?:password|pwd|token)=([^&;\\s]+)", Pattern.CASE_INSENSITIVE);

    private final Set<String> secrets = new LinkedHashSet<>();
    private final Set<Node> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    private ProfileSecrets() {}

    /**
     * The passwords, tokens and keys of all targets, also those inside an address. Values that Jinja computes are not
     * among them.
     *
     * @throws BadInputException if the text is not YAML
     */
    public static List<String> of(String profilesYaml) {
        ProfileSecrets found = new ProfileSecrets();
        found.visit("", YamlNodes.parse(profilesYaml, Texts.text("host.profilesFile")));
        return List.copyOf(found.secrets);
    }

    private void visit(String name, @CheckForNull Node node) {
        String text = YamlNodes.text(node);
        if (!text.isBlank()) {
            collect(name, text);
        } else if (visited.add(node)) {
            YamlNodes.entries(node).forEach(this::visit);
            if (node instanceof SequenceNode list) {
                list.getValue().forEach(item -> visit(name, item));
            }
        }
    }

    private void collect(String name, String text) {
        if (text.contains("{{") && text.contains("}}")) {
            return;
        }
        if (SECRET_NAME.matcher(name).matches()) {
            secrets.add(text);
        }
        IN_ADDRESS.matcher(text).results().forEach(it -> secrets.add(it.group(it.group(1) == null ? 2 : 1)));
    }
}
