package io.jenkins.plugins.dbt.core.alert;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.dbt.core.Json;
import java.util.Optional;
import java.util.stream.Stream;

/** An alert as an Adaptive Card, for a workflow's webhook. All text is in text runs, which know no Markdown. */
public final class TeamsMessage {
    private TeamsMessage() {}

    public static String of(Alert alert) {
        ObjectNode message = Json.MAPPER.createObjectNode().put("type", "message");
        ObjectNode card = message.putArray("attachments")
                .addObject()
                .put("contentType", "application/vnd.microsoft.card.adaptive")
                .putNull("contentUrl")
                .putObject("content")
                .put("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
                .put("type", "AdaptiveCard")
                // Teams itself takes later ones, but a workflow does not post them.
                .put("version", "1.4");
        card.putObject("msteams").put("width", "Full");
        ArrayNode body = card.putArray("body");
        paragraph(body, alert.title())
                .put("size", "Medium")
                .put("weight", "Bolder")
                .put("color", color(alert.kind()));
        Stream.of(alert.whereabouts(), alert.summary())
                .filter(text -> !text.isEmpty())
                .forEach(text -> paragraph(body, text));
        for (Impact.Node node : alert.impact().nodes()) {
            paragraph(body, node.heading()).put("weight", "Bolder");
            Optional.ofNullable(node.message())
                    .ifPresent(text -> paragraph(body, text).put("fontType", "Monospace"));
        }
        alert.impact().footnotes().forEach(line -> paragraph(body, line));
        Optional.ofNullable(alert.url())
                .ifPresent(url -> card.putArray("actions")
                        .addObject()
                        .put("type", "Action.OpenUrl")
                        .put("title", alert.linkText())
                        .put("url", url));
        return message.toString();
    }

    private static String color(Alert.Kind kind) {
        return switch (kind) {
            case FAILED, INTERRUPTED, OVERDUE, POLL_FAILED, STOPPED -> "Attention";
            case WARNING, STALE -> "Warning";
            case RECOVERED, POLL_RECOVERED -> "Good";
            case TEST -> "Default";
        };
    }

    private static ObjectNode paragraph(ArrayNode body, String text) {
        return body.addObject()
                .put("type", "RichTextBlock")
                .putArray("inlines")
                .addObject()
                .put("type", "TextRun")
                .put("text", SafeText.withoutMentions(text));
    }
}
