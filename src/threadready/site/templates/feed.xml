<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
{% set urn = "urn:threadready:" ~ host.name | urlencode %}
<id>{{ host.site_url or urn }}</id>
<title>{{ host.name }}</title>
<author><name>{{ host.name }}</name></author>
<link href="{{ host.site_url ~ index or './' }}"/>
<link rel="self" href="{{ host.site_url ~ feed }}"/>
<updated>{{ rows[0].updated if rows else "1970-01-01T00:00:00Z" }}</updated>
{% for row in rows %}
<entry>
<id>{{ row.url if host.site_url else urn ~ ":" ~ row.id | urlencode }}</id>
<title>{{ row.title }}</title>
<link href="{{ row.url }}"/>
<updated>{{ row.updated }}</updated>
{% for author in row.authors %}<author><name>{{ author }}</name></author>{% endfor %}
<category term="{{ row.status }}"/>
<summary>{{ row.summary or row.title }}</summary>
</entry>
{% endfor %}
</feed>
