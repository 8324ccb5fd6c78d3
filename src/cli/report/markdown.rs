//! A step summary as HTML that runs nothing and loads nothing.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd, html};

const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// HTML stays text, an image becomes a link to it, and a link must lead to the web.
pub fn to_html(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    // For each link or image that is open, whether it is shown as a link.
    let mut links: Vec<bool> = Vec::new();
    let events = Parser::new_ext(markdown, options).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::CodeBlock)),
        Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
            let link = safe_link(tag).filter(|_| !links.contains(&true));
            links.push(link.is_some());
            link.map(Event::Start)
        }
        Event::End(TagEnd::Link | TagEnd::Image) => {
            links.pop()?.then_some(Event::End(TagEnd::Link))
        }
        other => Some(other),
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}

fn safe_link(tag: Tag) -> Option<Tag> {
    let (Tag::Link {
        link_type,
        dest_url,
        title,
        id,
    }
    | Tag::Image {
        link_type,
        dest_url,
        title,
        id,
    }) = tag
    else {
        return None;
    };
    let address = dest_url.to_ascii_lowercase();
    let is_safe = link_type == LinkType::Email || SCHEMES.iter().any(|it| address.starts_with(it));
    is_safe.then_some(Tag::Link {
        link_type,
        dest_url,
        title,
        id,
    })
}

#[cfg(test)]
mod tests {
    use super::to_html;

    #[test]
    fn markdown_is_rendered_and_html_is_not() {
        for (markdown, html) in [
            (
                "**a** <b>c</b>",
                "<p><strong>a</strong> &lt;b&gt;c&lt;/b&gt;</p>",
            ),
            (
                "<script>a</script>",
                "<pre><code>&lt;script&gt;a&lt;/script&gt;</code></pre>",
            ),
            (
                "[a](https://b.example)",
                r#"<p><a href="https://b.example">a</a></p>"#,
            ),
            (
                "![a](https://b.example)",
                r#"<p><a href="https://b.example">a</a></p>"#,
            ),
            (
                "[![a](http://b)](http://c)",
                r#"<p><a href="http://c">a</a></p>"#,
            ),
            ("[a](javascript:b) ![c](d.png)", "<p>a c</p>"),
            ("[a](java&#115;cript:b) <data:c>", "<p>a data:c</p>"),
        ] {
            assert_eq!(to_html(markdown).trim_end(), html);
        }
    }
}
