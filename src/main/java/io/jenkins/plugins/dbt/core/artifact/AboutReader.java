package io.jenkins.plugins.dbt.core.artifact;

import com.fasterxml.jackson.databind.JsonNode;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Takes what is worth showing from the fields of one resource of a manifest. */
final class AboutReader {
    static final Set<String> FIELDS = Set.of(
            "description", "original_file_path", "fqn", "owner", "meta", "source_meta", "loader", "attached_node");

    private static final int MOST_DESCRIPTION_CHARS = 2_000;
    private static final int MOST_NAME_CHARS = 300;

    private final Redactor redactor;

    AboutReader(Redactor redactor) {
        this.redactor = redactor;
    }

    About read(String id, JsonNode resource) {
        if (NodeIds.isTest(id)) {
            // Tests outnumber all else, and are shown only by their names.
            String attachedTo = resource.path("attached_node").textValue();
            return new About(
                    null, null, List.of(), null, null, null, attachedTo == null ? null : redactor.id(attachedTo));
        }
        List<String> fqn = new ArrayList<>();
        resource.path("fqn").forEach(part -> fqn.add(redactor.mask(part.asText())));
        boolean source = NodeIds.type(id).equals("source");
        return new About(
                Values.text(resource.path("description"), redactor, MOST_DESCRIPTION_CHARS),
                firstName(resource, "/original_file_path"),
                fqn,
                firstName(resource, "/owner/name", "/owner/email"),
                source
                        ? firstName(resource, "/meta/connector", "/config/meta/connector", "/source_meta/connector")
                        : null,
                firstName(resource, "/loader"),
                null);
    }

    @CheckForNull
    private String firstName(JsonNode resource, String... pointers) {
        return Stream.of(pointers)
                .map(pointer -> Values.text(resource.at(pointer), redactor, MOST_NAME_CHARS))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
