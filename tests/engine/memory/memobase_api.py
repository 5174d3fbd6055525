"""Memobase's API, as far as its client uses it. Each message that is inserted becomes a profile and an event."""

from collections import defaultdict
from uuid import UUID, uuid4

STAMPS = {"created_at": "2026-01-01T00:00:00Z", "updated_at": "2026-01-01T00:00:00Z"}


class MemobaseApi:
    def __init__(self):
        self.users, self.blobs, self.profiles = {}, {}, defaultdict(list)

    def __call__(self, request):
        try:
            return {"data": self._data(request), "errno": 0, "errmsg": ""}
        except KeyError:
            return {"data": None, "errno": 404, "errmsg": "Not found"}

    def _profile(self, user, content, attributes):
        self.profiles[user].append({"id": str(uuid4()), "content": content, "attributes": attributes, **STAMPS})
        return self.profiles[user][-1]

    def _data(self, request):
        body = request.body
        match request.method, request.path.split("/")[3:]:
            case "POST", ["users"]:
                assert UUID(body["id"]).version in (4, 5)
                self.users[body["id"]] = body["data"]
                return {"id": body["id"]}
            case "GET", ["users", user]:
                return {"data": self.users[user], **STAMPS}
            case "PUT", ["users", user]:
                self.users[user] = body["data"]
                return {"id": user}
            case "GET", ["project", "users"]:
                return {"users": [{"id": user, "additional_fields": data} for user, data in self.users.items()]}
            case "POST", ["blobs", "insert", user]:
                self.blobs[name := str(uuid4())] = body
                for message in body["blob_data"].get("messages", []):
                    self._profile(user, message["content"], {"topic": "basic_info", "sub_topic": "said"})
                return {"id": name}
            case "GET", ["blobs", _, name]:
                return self.blobs[name]
            case "POST", ["users", "profile", user]:
                return self._profile(user, body["content"], body["attributes"])
            case "GET", ["users", "profile", user]:
                return {"profiles": self.profiles[user]}
            case "GET", ["users", "context", user]:
                return {"context": "\n".join(profile["content"] for profile in self.profiles[user])}
            case "GET", ["users", "event_gist", "search", user]:
                return {"gists": [{"id": each["id"], "gist_data": each} for each in self.profiles[user]]}
            case "GET", ["users", "event" | "event_tags", *_, user]:
                deltas = self.profiles[user]
                return {"events": [{"id": each["id"], "event_data": {"profile_delta": [each]}} for each in deltas]}
        return {}
