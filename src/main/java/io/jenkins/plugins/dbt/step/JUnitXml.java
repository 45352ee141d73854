package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes node results for the {@code junit} step: a case for each node, in a class for each package and type. */
final class JUnitXml {
    private static final Pattern NOT_IN_XML =
            Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

    private final XMLStreamWriter xml;

    private JUnitXml(XMLStreamWriter xml) {
        this.xml = xml;
    }

    static String of(Report report) {
        List<NodeResult> cases = new ArrayList<>(report.nodes());
        String error = report.last().error();
        // Without this a project that does not even parse would have a clean report.
        if (error != null && report.failedNodes().isEmpty()) {
            cases.add(new NodeResult("command.dbt.dbt", "error", null, null, null, null, null, error, null));
        }
        try {
            StringWriter text = new StringWriter();
            new JUnitXml(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text)).writeSuite(cases);
            return text + "\n";
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    private void writeSuite(List<NodeResult> cases) throws XMLStreamException {
        xml.writeStartDocument("UTF-8", "1.0");
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", "dbt");
        xml.writeAttribute("tests", Integer.toString(cases.size()));
        xml.writeAttribute("failures", count(cases, "failure"));
        xml.writeAttribute("errors", count(cases, "error"));
        xml.writeAttribute("skipped", count(cases, "skipped"));
        for (NodeResult node : cases) {
            writeCase(node);
        }
        xml.writeEndDocument();
        xml.close();
    }

    private void writeCase(NodeResult node) throws XMLStreamException {
        String[] id = node.id().split("\\.", 3);
        xml.writeCharacters("\n");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", clean(id.length == 3 ? id[1] + "." + node.type() : node.type()));
        xml.writeAttribute("name", clean(node.name()));
        long millis = Objects.requireNonNullElse(node.durationMs(), 0L);
        xml.writeAttribute("time", BigDecimal.valueOf(millis, 3).toPlainString());
        String message = clean(Objects.requireNonNullElse(node.message(), node.status()));
        String verdict = verdict(node);
        if (verdict != null) {
            xml.writeStartElement(verdict);
            xml.writeAttribute("message", message);
            xml.writeCharacters(node.compiledSql() == null ? message : message + "\n\n" + clean(node.compiledSql()));
            xml.writeEndElement();
        } else if (node.outcome() == Outcome.WARNING) {
            xml.writeStartElement("system-out");
            xml.writeCharacters(message);
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    /** The element that marks a case that did not pass. */
    @CheckForNull
    private static String verdict(NodeResult node) {
        return switch (node.outcome()) {
            case OK, WARNING -> null;
            case ERROR -> node.status().equals("fail") ? "failure" : "error";
            case SKIPPED, RUNNING, UNKNOWN -> "skipped";
        };
    }

    private static String count(List<NodeResult> cases, String verdict) {
        return Long.toString(
                cases.stream().map(JUnitXml::verdict).filter(verdict::equals).count());
    }

    private static String clean(@CheckForNull String text) {
        return NOT_IN_XML.matcher(Objects.toString(text, "")).replaceAll("\uFFFD");
    }
}
